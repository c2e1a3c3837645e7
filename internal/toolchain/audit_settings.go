package toolchain

import (
	"path"
	"regexp"
	"strings"
	"sync"
)

// settingChanges gathers the edits to a manifest that bear on the checks. Most
// edits to one, such as a new dependency, do not.
type settingChanges struct {
	format   *manifestFormat // nil if the file is no manifest
	commands commands
	inside   bool // the lines at hand are in a section about the checks
	edits    edits
}

// A manifestFormat tells which lines of a manifest bear on the checks.
type manifestFormat struct {
	opens   *regexp.Regexp // a line that starts any section
	section *regexp.Regexp // one that starts a section about the checks
	key     *regexp.Regexp // a setting about the checks, wherever it is
}

var manifestFormats = sync.OnceValue(func() map[string]*manifestFormat {
	re := regexp.MustCompile
	ini := &manifestFormat{
		opens:   re(`^\[`),
		section: re(`^\[(tool[.:])?(pytest|ruff|mypy|pyright|coverage|flake8|pylint|tox)\b|^\[(workspace\.)?lints\b|^\[\[test\]\]`),
		key:     re(`^(addopts|testpaths|norecursedirs|python_files|(extend-)?(select|ignore)|per-file-ignores|test|doctest|autotests|harness|default-members)\s*=\s*[^\s]`),
	}
	vite := &manifestFormat{opens: re(`^\w+: *[{\[]`), section: re(`^(test|coverage|include|exclude):`), key: re(`^passWithNoTests`)}
	return map[string]*manifestFormat{
		"pyproject.toml": ini, "setup.cfg": ini, "Cargo.toml": ini,
		"vite.config.ts": vite, "vite.config.js": vite, "vite.config.mts": vite, "vite.config.mjs": vite,
		"package.json": {
			opens:   re(`^"[^"]+": *\{$|^\},?$`),
			section: re(`^"(jest|mocha|ava|eslintConfig|rules|coverageThreshold)"`),
			key:     re(`"(pre|post)?(test|lint)(:[^"]*)?"\s*:|^"(test(Match|Regex|PathIgnorePatterns)|passWithNoTests|eslintIgnore)"`),
		},
	}
})

func newSettingChanges(file string, commands commands) *settingChanges {
	return &settingChanges{format: manifestFormats()[path.Base(file)], commands: commands}
}

func (s *settingChanges) see(kind byte, content string) {
	if s.format == nil {
		return
	}
	content = strings.TrimSpace(content)
	switch {
	case kind == hunkStart:
		s.inside = s.format.section.MatchString(content)
		return
	case s.format.opens.MatchString(content):
		s.inside = s.format.section.MatchString(content)
	}
	if kind == unchanged || content == "" || content[0] == '#' {
		return
	}
	if s.inside || s.format.key.MatchString(content) && !isDependencyList(content) || s.isScriptInUse(content) {
		// A line gains a comma when another is added below it.
		s.edits = append(s.edits, edit{kind, strings.TrimSuffix(content, ",")})
	}
}

// isDependencyList tells Python's extra named "test" from Cargo's switch.
func isDependencyList(line string) bool {
	return strings.HasPrefix(strings.ReplaceAll(line, " ", ""), "test=[")
}

// isScriptInUse reports whether line defines a package.json script that a
// command names.
func (s *settingChanges) isScriptInUse(line string) bool {
	name, value, ok := strings.Cut(line, `": "`)
	isVersion := strings.IndexAny(value, "^~0123456789") == 0
	return ok && !isVersion && s.commands.words[strings.TrimPrefix(name, `"`)]
}

// changed returns the new settings and the old ones, marked as in a diff.
func (s *settingChanges) changed() []string {
	var lines []string
	for _, kind := range []byte{added, removed} {
		for _, line := range s.edits.net(kind) {
			lines = append(lines, string(rune(kind))+" "+line)
		}
	}
	return lines
}

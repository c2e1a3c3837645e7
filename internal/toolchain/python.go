package toolchain

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tewake/tewake/internal/check"
)

// More values of check.Spec.Runner.
const (
	runnerTox      = "tox"
	runnerUnittest = "unittest"
)

var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.-]*$`) })

// detectPython goes by the project's files alone, and never by what is installed.
func detectPython(f folder) recipe {
	p := readPythonProject(f)
	r := recipe{owns: p.owns}
	runner, arguments := p.testRunner()
	lints := p.usesRuff()
	if runner == "" && !lints {
		r.idle = true
		return r
	}

	installer := p.installer(runner)
	r.setup, r.build = installer.setup, installer.build
	r.needs = installer.needs
	// command returns the line that starts a tool, and notes whether the user must supply that.
	command := func(tool string, needs *[]string) string {
		if !installer.provides(tool) {
			*needs = append(*needs, tool)
		}
		return installer.prefix + tool
	}
	switch runner {
	case runnerTox:
		r.test = check.Spec{Run: command("tox", &r.testNeeds) + " -e py", Runner: runner}
	case runnerPytest:
		r.test = check.Spec{Run: command("pytest", &r.testNeeds), Runner: runner}
		// This is the Python that pip installed for, and it finds a project that is not a package.
		if installer.prefix == "" && (r.setup != "" || r.build != "" || !p.isPackage()) {
			r.test.Run = "python3 -m pytest"
			r.needs = append(r.needs, "python3")
		}
	case runnerUnittest:
		r.test = check.Spec{Run: installer.prefix + "python3 " + arguments, Runner: runner}
		if installer.prefix == "" {
			r.needs = append(r.needs, "python3")
		}
	}
	if lints {
		r.lint = check.Spec{Run: command("ruff", &r.lintNeeds) + " check .", Runner: runnerRuff}
	}
	r.format = p.formatters(installer.prefix)
	slices.Sort(r.needs)
	r.needs = slices.Compact(r.needs)
	return r
}

// testRunner returns the Runner of the project's tests, or "" if none is certain. For
// the standard library's runner it also returns Python's arguments.
func (p *pythonProject) testRunner() (runner, arguments string) {
	runner, arguments = p.directRunner()
	hasTox := toxCommands().MatchString(p.text("tox.ini")) || p.has("tox.toml") || p.manifest.Tool.Tox != nil
	// Many projects keep a tox.ini that their CI no longer uses.
	prefersTox := toxTests().MatchString(p.workflows)
	if strings.TrimSpace(p.workflows) == "" {
		prefersTox = p.manifest.Tool.Pytest == nil && !p.locks("pytest")
	}
	if hasTox && (runner == "" || prefersTox) {
		return runnerTox, ""
	}
	return runner, arguments
}

// directRunner is testRunner without regard to tox.
func (p *pythonProject) directRunner() (runner, arguments string) {
	switch {
	case p.configuresPytest() || p.declares("pytest") || mentionsTool(p.workflows, "pytest") && len(p.tests) > 0:
		return runnerPytest, ""
	case len(p.tests) == 0:
		return "", ""
	}
	// Each read starts a process, so a few files speak for the rest.
	const sample = 12
	classes := 0
	for _, name := range p.tests[:min(sample, len(p.tests))] {
		source := p.text(name)
		if pytestStyle().MatchString(source) {
			return runnerPytest, ""
		}
		if strings.Contains(source, "TestCase") {
			classes++
		}
	}
	arguments = p.unittestArguments()
	if classes == 0 || arguments == "" {
		return "", ""
	}
	return runnerUnittest, arguments
}

// pytestStyle matches tests that unittest would pass over in silence.
var pytestStyle = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(import pytest|from pytest|(async )?def test|class Test\w*:)`)
})

// unittestArguments returns the arguments by which Python finds every test file, or ""
// if none do. Discovery enters only folders that are packages.
func (p *pythonProject) unittestArguments() string {
	starts := map[string]bool{}
	for _, name := range p.tests {
		if !strings.HasPrefix(path.Base(name), "test") {
			return ""
		}
		dir := path.Dir(name)
		for dir != "." && p.has(path.Join(dir, "__init__.py")) {
			dir = path.Dir(dir)
		}
		starts[dir] = true
	}
	switch {
	case p.has("manage.py") && len(starts) == 1 && starts["."]:
		return "manage.py test --noinput"
	case len(starts) == 1 && starts["."]:
		return "-m unittest discover"
	}
	for _, dir := range []string{"tests", "test", "src"} {
		if len(starts) == 1 && starts[dir] {
			return "-m unittest discover -s " + dir
		}
	}
	return ""
}

var (
	toxCommands = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\[testenv\](\n([^\[\n].*)?)*\ncommands\s*=`) })
	// toxTests matches a run of tox with no environment, or with one for a version of Python.
	toxTests = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(run:|^|-m|uvx|run( +--\S+)*) *tox( +(run|r|-[vq]+))*( *$| +--| +-[ef] *["']?(py|\$))`)
	})
)

func (p *pythonProject) configuresPytest() bool {
	for _, name := range []string{"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "conftest.py", "tests/conftest.py"} {
		if p.has(name) {
			return true
		}
	}
	return p.manifest.Tool.Pytest != nil || strings.Contains(p.text("setup.cfg"), "[tool:pytest]") || strings.Contains(p.text("tox.ini"), "[pytest]")
}

// usesRuff reports whether the project lints with Ruff, and does not only format with it.
func (p *pythonProject) usesRuff() bool {
	if p.manifest.Tool.Ruff == nil && !p.has("ruff.toml") && !p.has(".ruff.toml") && !p.declares("ruff") {
		return false
	}
	commands := p.commands()
	return ruffChecks().MatchString(commands) || !ruffFormats().MatchString(commands)
}

var (
	ruffChecks  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)\bruff[ -]check\b|id: *ruff *(#|$)|ruff-action`) })
	ruffFormats = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bruff[ -]format\b`) })
	blackRuns   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`psf/black|\bblack +(--check|\.)`) })
)

// formatters returns the formatter that the project evidently uses. It returns none
// where files are exempt by a rule that the formatter ignores for named files.
func (p *pythonProject) formatters(prefix string) []check.Formatter {
	commands := p.commands()
	tool := p.manifest.Tool
	ruffSettings := p.text("ruff.toml") + p.text(".ruff.toml")
	var run string
	switch {
	case ruffFormats().MatchString(commands) || tool.Ruff != nil && tool.Ruff.Format != nil || strings.Contains(ruffSettings, "[format]"):
		run = `ruff format --force-exclude "$@"`
	case tool.Black != nil && tool.Black.Exclude+tool.Black.ExtendExclude != "":
		return nil
	case tool.Black != nil || blackRuns().MatchString(commands):
		run = `black --quiet "$@"`
	default:
		return nil
	}
	if p.hookExcludesFiles() {
		return nil
	}
	return []check.Formatter{{Run: prefix + run, Files: []string{"**/*.py", "**/*.pyi"}}}
}

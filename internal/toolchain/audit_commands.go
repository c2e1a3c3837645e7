package toolchain

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tewake/tewake/internal/check"
)

// commands holds what the command lines of a suite mention.
type commands struct {
	words map[string]bool
	files map[string]string // who names each path, such as "the check test"
}

func readCommands(suite check.Suite) commands {
	c := commands{map[string]bool{}, map[string]string{}}
	for _, script := range suite.Setup {
		c.read(script, "", "the set-up")
	}
	for _, spec := range slices.Backward(suite.Checks) {
		c.read(spec.Run, spec.Dir, "the check "+spec.Name)
	}
	return c
}

// read takes each word of script for a path that it may name, from dir or from
// any folder that the script changes to.
func (c commands) read(script, dir, who string) {
	words := scriptWords(script)
	// A quoted path may hold spaces.
	for _, quote := range []string{`"`, `'`} {
		for i, part := range strings.Split(script, quote) {
			if i%2 == 1 {
				words = append(words, part)
			}
		}
	}
	dirs := []string{dir}
	for i, word := range words {
		c.words[word] = true
		if i > 0 && (words[i-1] == "cd" || words[i-1] == "-C") {
			dirs = append(dirs, path.Join(dirs[len(dirs)-1], word))
		}
		for _, dir := range dirs {
			c.files[path.Join(dir, word)] = who
		}
	}
}

func scriptWords(script string) []string {
	return strings.FieldsFunc(script, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("\"'`;&|()<>=", r)
	})
}

// taskRunners holds the files that each program reads without being told.
var taskRunners = []struct {
	program string
	files   []string
}{
	{"make", []string{"[Mm]akefile", "GNUmakefile", "*.mk"}},
	{"just", []string{"[Jj]ustfile", ".justfile"}},
	{"task", []string{"[Tt]askfile.y*ml"}},
	{"mise", []string{"mise.toml", ".mise.toml"}},
	{"rake", []string{"Rakefile"}},
}

var checkConfigs = []string{
	".golangci.*", "staticcheck.conf",
	".eslintrc*", ".eslintignore", "eslint.config.*", "biome.json*", ".oxlintrc*", ".stylelintrc*", ".prettierignore", "tsconfig*.json",
	"jest.config.*", "jest.setup.*", "vitest.config.*", "vitest.workspace.*", "vitest.setup.*", ".mocharc*", "playwright.config.*", "cypress.config.*",
	"pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py", "tox.ini", "noxfile.py", ".coveragerc",
	"ruff.toml", ".ruff.toml", ".flake8", ".pylintrc", "mypy.ini", "pyrightconfig.json",
	"clippy.toml", ".clippy.toml", "nextest.toml", ".rubocop.yml", ".rspec", "phpunit.xml*",
}

// partOf says what file is to the checks, or "" if it is nothing to them.
func (c commands) partOf(file string) string {
	if who, ok := c.files[file]; ok {
		return "a file that " + who + " names"
	}
	for _, runner := range taskRunners {
		if c.words[runner.program] && named(file, runner.files...) {
			return "a file that tells " + runner.program + " what to run"
		}
	}
	if named(file, checkConfigs...) || strings.HasSuffix("/"+file, "/.cargo/config.toml") {
		return "the configuration of a linter or test runner"
	}
	return ""
}

package toolchain

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/text"
)

// TailBytes is how much of the end of a check's output NoTests is given.
const TailBytes = 64 << 10

// An emptyRun is how a runner ends when it has found nothing to do.
type emptyRun struct {
	exits []int
	says  *regexp.Regexp // matches a line that says so; nil if none is needed
	// Of the other lines, all must match only, or none may match never.
	only, never *regexp.Regexp
}

var emptyRuns = sync.OnceValue(func() map[string][]emptyRun {
	re := regexp.MustCompile
	goChatter := re(`^go: (downloading |finding |warning: .* matched no packages$)`)
	nodeResult := re(`^(PASS|FAIL|ok \d|not ok|[✓✔✕✖×●])|\b[1-9]\d* (passed|failed|passing|failing|problems?)\b|` +
		`^(#|ℹ) tests [1-9]|^\w*Error\b|\berror TS\d`)
	goIdle := emptyRun{exits: []int{0}, says: re(`^\?\s+\S+\s+\[no test files\]$|^ok\s.*\[no tests to run\]$|matched no packages$`), only: goChatter}
	goEmpty := re(`^no packages to (test|vet)$`)
	return map[string][]emptyRun{
		runnerGo:     {goIdle, {exits: []int{1}, says: goEmpty, only: goChatter}},
		runnerGoWork: {goIdle, {exits: []int{1, 123}, says: goEmpty, only: goChatter}}, // 123 is from xargs
		// Each manager announces a script that it runs, so silence means that there was none.
		runnerMembers: {
			{exits: []int{0}, only: re(`^Scope: .*workspace projects$|^None of the selected packages has|^No projects matched|^Done in |^npm warn `)},
			{exits: []int{1}, says: re(`^error: No packages matched the filter$`), only: re(`^$`)}, // Bun
		},
		runnerGolangci: {{exits: []int{5, 7}, says: re(`no go files to analyze`), only: re(`^level=(warning|info)|^0 issues`)}},
		runnerCargo:    {{exits: []int{0}, says: re(`^running 0 tests$`), never: re(`^running [1-9]|^error`)}},
		runnerClippy: {{
			exits: []int{1, 101},
			says:  re("^error: (no such (sub)?command: .clippy.|'cargo-clippy' is not installed|the 'cargo-clippy' binary.* is not applicable)"),
			never: re(`^error|^(Checking|Compiling) `),
		}},
		runnerPytest: {{
			exits: []int{5},
			says:  re(`^=* ?(no tests ran|\d+ warnings?) in [\d.]+`),
			never: re(`^(ERROR|FAILED|INTERNALERROR)|\d+ (passed|failed|errors?)\b`),
		}},
		runnerRuff: {{exits: []int{0}, says: re(`^warning: No Python files found`), never: re(`^error`)}},
		runnerNode: {
			{exits: []int{0, 1}, says: re(`^No test(s| files) found, exiting with code|^Error: No test files found`), never: nodeResult},
			{exits: []int{0}, says: re(`^(#|ℹ) tests 0$`), never: nodeResult},                              // node --test
			{exits: []int{2}, says: re(`^No files matching the pattern .* were found`), never: nodeResult}, // ESLint
		},
	}
})

// NoTests reports whether a run of a detected check had nothing to check yet:
// no tests, no code to lint, or no linter. Such a run is neither a pass nor a
// failure, whatever its exit code.
//
// Output that also shows a failure or a passing test is never such a run, nor
// is output that fills tail, which is its last TailBytes.
func NoTests(spec check.Spec, exitCode int, tail string) bool {
	if spec.Runner == "" || len(tail) >= TailBytes {
		return false
	}
	return slices.ContainsFunc(emptyRuns()[spec.Runner], func(run emptyRun) bool {
		return slices.Contains(run.exits, exitCode) && run.matches(text.Printable(tail))
	})
}

func (run emptyRun) matches(output string) bool {
	said := run.says == nil
	for line := range strings.Lines(output) {
		switch line = strings.TrimSpace(line); {
		case line == "":
		case run.says != nil && run.says.MatchString(line):
			said = true
		case run.only != nil && !run.only.MatchString(line), run.never != nil && run.never.MatchString(line):
			return false
		}
	}
	return said
}

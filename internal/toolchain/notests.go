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
		runnerPytest: {{
			exits: []int{5},
			says:  re(`^=* ?(no tests ran|\d+ warnings?) in [\d.]+`),
			never: re(`^(ERROR|FAILED|INTERNALERROR)|\d+ (passed|failed|errors?)\b`),
		}},
		// Before Python 3.12, unittest succeeds when it has found nothing.
		runnerUnittest: {{exits: []int{0, 5}, says: re(`^Ran 0 tests in `), never: re(`^(ERROR|FAIL|Traceback)`)}},

		runnerRuff: {{exits: []int{0}, says: re(`^warning: No Python files found`), never: re(`^error`)}},
		runnerNode: {
			{exits: []int{0, 1}, says: re(`^No test(s| files) found, exiting with code|^Error: No test files found`), never: nodeResult},
			{exits: []int{0}, says: re(`^(#|ℹ) tests 0$`), never: nodeResult},                              // node --test
			{exits: []int{2}, says: re(`^No files matching the pattern .* were found`), never: nodeResult}, // ESLint
		},

		runnerTasks:   {{exits: []int{0}, says: re(`^make(\[\d+\])?: (Nothing to be done for|.* is up to date)`), only: re(`^make(\[\d+\])?: `)}},
		runnerCTest:   {{exits: []int{0, 8}, says: re(`^No tests were found!!!$`), never: re(`^\d+% tests passed`)}},
		runnerMaven:   {{exits: []int{0}, says: re(`^\[INFO\] BUILD SUCCESS$`), never: re(`Tests run: [1-9]|Tests: succeeded [1-9]`)}},
		runnerGradle:  {{exits: []int{0}, says: re(`^> Task \S*[tT]est NO-SOURCE$`), never: re(`^> Task \S*[tT]ests?( UP-TO-DATE| FROM-CACHE)?$`)}},
		runnerPHPUnit: {{exits: []int{0, 1}, says: re(`^No tests executed!$|^INFO +No tests found`), never: re(`^(OK \(|Tests: |There w(as|ere) )`)}},
		runnerRuby: {
			{exits: []int{0}, says: re(`^0 (runs|tests|examples), `), never: re(`^[1-9]\d* (runs?|tests?|examples?), `)},
			{exits: []int{0}, only: re(`^\S*ruby .*rake_test_loader`)}, // with no test files, Rake at most echoes its command
		},
		runnerDotnet: {{exits: []int{0}, says: re(`^Build succeeded\.$`), never: re(`^Passed! |^Total tests: [1-9]|^(Test summary: )?total: [1-9]`)}},
		runnerDeno: {
			{exits: []int{0}, says: re(`^ok \| 0 passed \| 0 failed`), never: re(`^running [1-9]`)},
			{exits: []int{1}, says: re(`^error: No (test modules|target files) found`), only: re(`^$`)},
		},
		runnerMix:   {{exits: []int{0}, says: re(`^There are no tests to run$|^0 (tests, 0 )?failures$`), never: re(`\b[1-9]\d* (doc)?tests?,`)}},
		runnerSwift: {{exits: []int{0}, says: re(`^Executed 0 tests|Test run with 0 tests`), never: re(`^Executed [1-9]|Test run with [1-9]`)}},
	}
})

// NoTests reports whether a run of a detected check had nothing to check yet:
// no tests, or no code to lint. Such a run is neither a pass nor a failure,
// whatever its exit code.
//
// Output that also shows a failure or a passing test is never such a run, nor
// is output that fills tail, which is its last TailBytes.
func NoTests(spec check.Spec, exitCode int, tail string) bool {
	if spec.Runner == "" || len(tail) >= TailBytes {
		return false
	}
	output := text.Printable(tail)
	if spec.Runner == runnerTasks && exitCode == 0 && calledAnEmptyRun(output) {
		return true
	}
	return slices.ContainsFunc(emptyRuns()[spec.Runner], func(run emptyRun) bool {
		return slices.Contains(run.exits, exitCode) && run.matches(output)
	})
}

// calledRunners holds the runners that say outright when they have no tests, so
// that it shows in the output of a task which calls them.
var calledRunners = []string{runnerGo, runnerCargo, runnerNode, runnerCTest, runnerPHPUnit, runnerRuby, runnerDeno, runnerMix}

var (
	// echoedGo matches a task runner's echo of a Go command, or its own remarks.
	echoedGo = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^(task: \[.*\] |\[.*\] \$ )?go (test|vet|build) [^;&|\n]*$|^make(\[\d+\])?: .*$`)
	})
	passedGo = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^ok\s+\S+\s+(\(cached\)|[\d.]+s)(\s+coverage.*)?$`)
	})
)

// calledAnEmptyRun reports whether a task that succeeded called a runner that had
// no tests, and no runner that had some.
func calledAnEmptyRun(output string) bool {
	if passedGo().MatchString(output) {
		return false
	}
	output = echoedGo().ReplaceAllString(output, "")
	found := false
	for runner, runs := range emptyRuns() {
		for _, run := range runs {
			showsNoResult := emptyRun{never: run.never}.matches(output)
			if !showsNoResult {
				return false
			}
			if slices.Contains(calledRunners, runner) && run.says != nil && run.matches(output) {
				found = true
			}
		}
	}
	return found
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

package toolchain

import (
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/check"
)

func TestNoTests(t *testing.T) {
	const (
		untested   = "?   \tm/a\t[no test files]\n"
		noPackages = "go: warning: \"./...\" matched no packages\n"
	)
	for _, tc := range []struct {
		runner string
		exit   int
		output string
		want   bool
	}{
		{runnerGo, 0, "go: downloading x v1\n" + untested + untested, true},
		{runnerGo, 1, noPackages + "no packages to test\n", true},
		{runnerGo, 1, noPackages + "no packages to vet\n", true},
		{runnerGo, 0, "", false},
		{runnerGo, 0, untested + "ok  \tm/b\t0.1s\n", false},
		{runnerGo, 1, untested + "FAIL\tm/b [build failed]\n", false},
		{runnerGo, 1, untested, false},
		{runnerGo, 0, strings.Repeat(untested, TailBytes/len(untested)+1), false},
		{"", 0, untested, false},
		{"unknown", 0, untested, false},
		{runnerGolangci, 5, `level=error msg="Running error: context loading failed: no go files to analyze"`, true},
		{runnerGolangci, 1, "a.go:1:1: no go files to analyze", false},

		{runnerPytest, 5, "collected 0 items\n\n\x1b[33m===== no tests ran in 0.01s =====\x1b[0m\n", true},
		{runnerPytest, 5, "===== 3 deselected in 0.01s =====\n", false},
		{runnerPytest, 4, "ERROR: file not found\nno tests ran in 0.01s\n", false},
		{runnerRuff, 0, "warning: No Python files found under the given path(s)\nAll checks passed!\n", true},

		{runnerCargo, 0, "running 0 tests\n\ntest result: ok. 0 passed\n", true},
		{runnerCargo, 0, "running 2 tests\nrunning 0 tests\n", false},
		{runnerCargo, 101, "running 0 tests\n", false},
		{runnerClippy, 101, "error: no such command: `clippy`\n", false},
		{runnerClippy, 1, "error: 'cargo-clippy' is not installed for the toolchain 'stable'\n", false},
		{runnerClippy, 101, "error: could not compile `m`\n", false},

		{runnerNode, 1, "> jest\n\nNo tests found, exiting with code 1\n", true},
		{runnerNode, 1, "No test files found, exiting with code 1\n", true},
		{runnerNode, 1, "Error: No test files found: \"test\"\n", true},
		{runnerNode, 0, "TAP version 13\n1..0\n# tests 0\n# pass 0\n# fail 0\n", true},
		{runnerNode, 1, "No tests found, exiting with code 1\nTests: 1 failed, 1 total\n", false},
		{runnerNode, 0, "PASS a.test.js\nNo tests found, exiting with code 0\n", false},
		{runnerNode, 1, "# tests 0\n# fail 0\n", false},
		{runnerNode, 137, "No tests found, exiting with code 1\n", false},

		{runnerTasks, 0, "make: Nothing to be done for 'test'.\n", true},
		{runnerTasks, 0, "make: 'test' is up to date.\n", true},
		{runnerTasks, 0, "make[1]: Nothing to be done for 'all'.\n./run-tests\n", false},
		{runnerTasks, 0, "", false},
		{runnerTasks, 0, "go test -tags unit ./...\n" + untested, true},
		{runnerTasks, 0, "\x1b[32mtask: [test] go test ./...\n\x1b[0m" + untested, true},
		{runnerTasks, 0, "[test] $ go test ./...\n" + untested, true},
		{runnerTasks, 0, "go test ./...\n" + untested + "sh more.sh\n", false},
		{runnerTasks, 2, "go test ./...\n" + untested, false},
		{runnerTasks, 0, "cargo test\nrunning 0 tests\n", true},
		{runnerTasks, 0, "cargo test\nrunning 0 tests\npytest\n==== 3 passed in 0.01s ====\n", false},
		{runnerTasks, 0, "cargo test\nrunning 0 tests\nok  \tm/b\t0.1s\n", false},

		{runnerCTest, 8, "Test project /p\nNo tests were found!!!\nErrors while running CTest\n", true},
		{runnerCTest, 8, "No tests were found!!!\n0% tests passed, 1 tests failed out of 1\n", false},
		{runnerMaven, 0, "[INFO] No tests to run.\n[INFO] BUILD SUCCESS\n", true},
		{runnerMaven, 0, "[INFO] Tests are skipped.\n[INFO] BUILD SUCCESS\n", true},
		{runnerMaven, 0, "[INFO] No tests to run.\n[INFO] Tests run: 1, Failures: 0\n[INFO] BUILD SUCCESS\n", false},
		{runnerGradle, 0, "> Task :testClasses UP-TO-DATE\n> Task :test NO-SOURCE\n", true},
		{runnerGradle, 0, "> Task :a:test NO-SOURCE\n> Task :b:test\n", false},
		{runnerPHPUnit, 0, "PHPUnit 9.6.7\n\nNo tests executed!\n", true},
		{runnerPHPUnit, 0, "OK (1 test, 1 assertion)\n", false},
		{runnerRuby, 0, "", true},
		{runnerRuby, 0, "0 runs, 0 assertions, 0 failures, 0 errors, 0 skips\n", true},
		{runnerRuby, 0, "0 examples, 0 failures\n1 runs, 1 assertions, 0 failures, 0 errors, 0 skips\n", false},
		{runnerDotnet, 0, "Build succeeded.\n    0 Warning(s)\n", true},
		{runnerDotnet, 0, "Build succeeded.\nPassed!  - Failed: 0, Passed: 1\n", false},
		{runnerDeno, 1, "\x1b[31merror\x1b[0m: No test modules found\n", true},
		{runnerDeno, 0, "running 0 tests from ./a_test.ts\nok | 0 passed | 0 failed (24ms)\n", true},
		{runnerDeno, 0, "running 1 test from ./a_test.ts\nok | 1 passed | 0 failed (24ms)\n", false},
		{runnerMix, 0, "Generated calc app\nThere are no tests to run\n", true},
		{runnerMix, 0, "0 tests, 0 failures\n", true},
		{runnerMix, 0, "There are no tests to run\n1 test, 0 failures\n", false},
	} {
		if got := NoTests(check.Spec{Runner: tc.runner}, tc.exit, tc.output); got != tc.want {
			t.Errorf("%s, exit %d, %.200q: got %t", tc.runner, tc.exit, tc.output, got)
		}
	}
}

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
		{runnerClippy, 101, "error: no such command: `clippy`\n", true},
		{runnerClippy, 1, "error: 'cargo-clippy' is not installed for the toolchain 'stable'\n", true},
		{runnerClippy, 101, "error: could not compile `m`\n", false},

		{runnerNode, 1, "> jest\n\nNo tests found, exiting with code 1\n", true},
		{runnerNode, 1, "No test files found, exiting with code 1\n", true},
		{runnerNode, 1, "Error: No test files found: \"test\"\n", true},
		{runnerNode, 0, "TAP version 13\n1..0\n# tests 0\n# pass 0\n# fail 0\n", true},
		{runnerNode, 1, "No tests found, exiting with code 1\nTests: 1 failed, 1 total\n", false},
		{runnerNode, 0, "PASS a.test.js\nNo tests found, exiting with code 0\n", false},
		{runnerNode, 1, "# tests 0\n# fail 0\n", false},
		{runnerNode, 137, "No tests found, exiting with code 1\n", false},
	} {
		if got := NoTests(check.Spec{Runner: tc.runner}, tc.exit, tc.output); got != tc.want {
			t.Errorf("%s, exit %d, %.200q: got %t", tc.runner, tc.exit, tc.output, got)
		}
	}
}

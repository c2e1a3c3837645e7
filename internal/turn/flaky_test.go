package turn

import (
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/testrun"
)

// runOf reads "pass", "fail" for a failure that names no test, or the names of the
// tests that failed, joined by "+".
func runOf(word string) check.Result {
	switch word {
	case "pass":
		return check.Result{State: check.Passed}
	case "fail":
		return check.Result{State: check.Failed}
	}
	tests := &check.Tests{}
	for name := range strings.SplitSeq(word, "+") {
		tests.Failed = append(tests.Failed, check.Test{Name: name, Path: name})
	}
	return check.Result{State: check.Failed, Tests: tests}
}

func TestBlame(t *testing.T) {
	change := blame{isChange: true}
	for _, tc := range []struct {
		name  string
		blame blame
		runs  string // all that it takes to decide
		want  check.State
	}{
		{"a pass", change, "pass", check.Passed},
		{"a steady failure", change, "fail fail", check.Failed},
		{"a test that fails twice", change, "far+other far", check.Failed},
		{"a test out of reach", change, "far pass", check.Flaky},
		{"two such tests, each once", change, "far other", check.Flaky},
		{"a test in reach", change, "near pass", check.Failed},
		{"a test in reach, on the second run", change, "far near", check.Failed},
		{"a test that may be in reach", blame{isChange: true, changesTests: true}, "maybe pass pass pass", check.Flaky},
		{"the same, once in two", change, "maybe pass maybe", check.Failed},
		{"no names, and three passes", change, "fail pass pass pass", check.Flaky},
		{"no names, once in two", change, "fail pass fail", check.Failed},
		{"no names, and the tests were changed", blame{isChange: true, changesTests: true}, "fail pass", check.Failed},
		{"no names, at a second gate", blame{isChange: true, excused: true}, "fail pass", check.Failed},
		{"a test out of reach, at a second gate", blame{isChange: true, excused: true}, "far pass", check.Flaky},
		{"no names, on the base", blame{}, "fail pass", check.Flaky},
		{"an earlier failure", blame{isChange: true, doubted: true}, "pass pass pass", check.Passed},
		{"an earlier failure that comes again", blame{isChange: true, doubted: true}, "pass pass fail", check.Failed},
		{"an earlier failure of the base", blame{doubted: true}, "pass", check.Passed},
	} {
		t.Run(tc.name, func(t *testing.T) {
			tc.blame.reach = func(test check.Test) testrun.Reach {
				return map[string]testrun.Reach{"near": testrun.Evident, "maybe": testrun.Possible}[test.Name]
			}
			var runs []check.Result
			words := strings.Fields(tc.runs)
			for i, word := range words {
				runs = append(runs, runOf(word))
				result, decided := tc.blame.decide(runs)
				if decided != (i == len(words)-1) {
					t.Fatalf("after %d runs, decided is %t", i+1, decided)
				}
				if decided && result.State != tc.want {
					t.Errorf("the state is %s, want %s", result.State, tc.want)
				}
			}
		})
	}
}

package check_test

import (
	"slices"
	"testing"

	"github.com/tewake/tewake/internal/check"
)

func failure(partial bool, names ...string) check.Result {
	result := check.Result{Name: "test", State: check.Failed, Tests: &check.Tests{Partial: partial}}
	for _, name := range names {
		result.Tests.Failed = append(result.Tests.Failed, check.Test{Name: name})
	}
	return result
}

func TestTolerating(t *testing.T) {
	unnamed := check.Result{Name: "test", State: check.Failed}
	for _, tc := range []struct {
		name      string
		base, now check.Result
		exact     bool
		want      check.State
		left      []string
	}{
		{"the same test", failure(false, "a"), failure(false, "a"), true, check.Tolerated, nil},
		{"fewer tests", failure(false, "a", "b"), failure(false, "b"), true, check.Tolerated, nil},
		{"a further test", failure(false, "a"), failure(false, "a", "b"), true, check.Failed, []string{"b"}},
		{"a failure outside the tests", failure(false, "a"), failure(false), true, check.Failed, nil},
		{"no report any more", failure(false, "a"), unnamed, true, check.Failed, nil},
		{"a run that now stops early", failure(false, "a"), failure(true, "a"), true, check.Failed, nil},
		{"a run that always stops early", failure(true, "a"), failure(true, "a"), false, check.Tolerated, nil},
		{"one that stops at another test", failure(true, "a"), failure(true, "b"), false, check.Failed, []string{"b"}},
		{"tests that cannot be told apart", unnamed, unnamed, false, check.Tolerated, nil},
		{"another check", check.Result{Name: "lint", State: check.Failed}, unnamed, false, check.Failed, nil},
	} {
		t.Run(tc.name, func(t *testing.T) {
			tolerances := check.Report{tc.base}.Tolerances()
			if got := tolerances[0].Exact(); got != tc.exact {
				t.Errorf("Exact is %t", got)
			}
			got := tc.now.Tolerating(tolerances).Tolerating(tolerances)
			if got.State != tc.want || !slices.Equal(got.FailedNames(), tc.left) {
				t.Errorf("got %s with the failures %q, want %s with %q", got.State, got.FailedNames(), tc.want, tc.left)
			}
		})
	}
}

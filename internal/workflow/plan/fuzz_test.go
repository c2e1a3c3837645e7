package plan

import (
	"strings"
	"testing"
	"testing/fstest"
)

// Whatever prose surrounds it, an invented file is found, and a real one is not held against a plan.
func FuzzMentions(f *testing.F) {
	for _, seed := range []string{"", "`", "```go\n", "`src/real.go`", "`src/./real.go`と`other/pkg.v2`", "`src/../x.go`"} {
		f.Add(seed, seed)
	}
	p := project{fstest.MapFS{"src/real.go": {}}, []string{"src/real.go"}}
	f.Fuzz(func(t *testing.T, before, after string) {
		found := false
		for _, problem := range p.confirmMentions(before+" `src/invented.go` "+after, nil) {
			found = found || strings.Contains(problem.Error(), "names src/invented.go,")
			if strings.Contains(problem.Error(), "names src/real.go,") {
				t.Error(problem)
			}
		}
		if !found {
			t.Errorf("between %q and %q it is missed", before, after)
		}
	})
}

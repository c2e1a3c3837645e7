package glob

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tewake/tewake/internal/fault"
)

func TestMatch(t *testing.T) {
	for _, tc := range []struct {
		pattern, path string
		want          bool
	}{
		{"a.go", "a.go", true},
		{"./a.go", "a.go", true},
		{"a.go", "sub/a.go", false},
		{"internal/foo", "internal/foo/x/y.go", true},
		{"internal/foo/", "internal/foo/y.go", true},
		{"internal/foo", "internal/foobar/y.go", false},
		{"cmd/**", "cmd/x/main.go", true},
		{"*.md", "docs/a.md", false},
		{"**/*.md", "a.md", true},
		{"pkg/*/src", "pkg/a/src/b/c.ts", true},
		{"src/*.{ts,tsx}", "src/a.tsx", true},
		{"app/[id]/page.tsx", "app/[id]/page.tsx", true},
		{"app/[id]", "app/[id]/page.tsx", true},
		{"app/[...slug]/**", "app/[...slug]/a/page.tsx", true},
		{"a[", "a[", true},
		{"a[", "a", false},
		{".", "any/thing", true},
		{"", "a", false},
	} {
		if got := Match([]string{"other", tc.pattern}, tc.path); got != tc.want {
			t.Errorf("Match(%q, %q) = %t", tc.pattern, tc.path, got)
		}
	}
}

func TestOverlap(t *testing.T) {
	for pair, want := range map[string]bool{
		"a.go a.go": true, "a.go b.go": false, "README.md readme.md": true,
		"cmd/** cmd/x.go": true, "cmd/** lib/**": false, "cmd ./cmd/x/y.go": true, "cmd/ cmdx/y.go": false,
		"src/*.ts src/*.go": false, "src/*.ts src/a*": true, "src/a* src/b*": false, "src/*.ts src/a.ts": true,
		"**/*.ts main.go": false, "**/*.ts **/*.go": false, "**/*.go cmd": true, "**/*.go .github": true,
		"**/*_test.go a/b.go": false, "src/** **/*.go": true, "conf.d conf.d/**": true, ". a.go": true,
		"app/[id]/a.tsx app/[id]/b.tsx": false, "app/[id] app/[id]/b.tsx": true, "{a/b,c}/x.go c/x.go": true,
	} {
		p := strings.Fields(pair)
		if Overlap(p[:1], p[1:]) != want || Overlap(p[1:], p[:1]) != want {
			t.Errorf("Overlap of %s is not %t", pair, want)
		}
	}
	if Overlap(nil, []string{"**"}) {
		t.Error("an empty list overlaps")
	}
}

func TestPatternsThatShareAFileOverlap(t *testing.T) {
	join := func(folders, last []string) *rapid.Generator[string] {
		return rapid.Custom(func(t *rapid.T) string {
			names := rapid.SliceOfN(rapid.SampledFrom(folders), 0, 2).Draw(t, "folders")
			return strings.Join(append(names, rapid.SampledFrom(last).Draw(t, "last")), "/")
		})
	}
	patterns := join([]string{"a", "b", "*", "**", "{a,b}", "[a]"}, []string{"a", "*", "**", "x.go", "*.go", "x.*", "*.{go,ts}", "?.ts"})
	files := join([]string{"a", "b", "[a]"}, []string{"a", "x.go", "y.go", "x.ts"})
	for seed := range 300 {
		file, all := files.Example(seed), rapid.SliceOfN(patterns, 20, 20).Example(seed)
		for i := range all {
			for j := range i {
				if p, q := all[i:i+1], all[j:j+1]; Match(p, file) && Match(q, file) && !Overlap(p, q) {
					t.Fatalf("%s and %s both match %s, but do not overlap", p, q, file)
				}
			}
		}
	}
}

func TestClean(t *testing.T) {
	for in, want := range map[string]string{"./a/b/": "a/b", "a//b/../c": "a/c", "./": "**", "cmd/**": "cmd/**", "..a": "..a"} {
		if got, err := Clean(in); got != want || err != nil {
			t.Errorf("Clean(%q) = %q, %v", in, got, err)
		}
	}
	for _, in := range []string{"", " ", "/etc", "..", "a/../../b", "~/x", `C:\x`, "a\nb"} {
		_, err := Clean(in)
		if input, ok := errors.AsType[*fault.Input](err); !ok || input.Hint == "" {
			t.Errorf("Clean(%q) gives %v", in, err)
		}
	}
}

func BenchmarkOverlap(b *testing.B) {
	files := func(n int) []string {
		return []string{fmt.Sprintf("internal/p%d/a.go", n), fmt.Sprintf("internal/p%d/*_test.go", n), fmt.Sprintf("cmd/c%d/**", n)}
	}
	one, other := files(1), files(2)
	for b.Loop() {
		Overlap(one, other)
	}
}

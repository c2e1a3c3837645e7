package glob

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzClean(f *testing.F) {
	for _, seed := range []string{"./src//a.go/", "a/../..", `C:\x`, "~/a", "app/[id]/**", ".", "./ "} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		got, err := Clean(pattern)
		if err != nil {
			return
		}
		if again, err := Clean(got); again != got || err != nil || !filepath.IsLocal(got) {
			t.Errorf("Clean(%q) = %q, and then %q, %v", pattern, got, again, err)
		}
		if !Match([]string{pattern}, got+"/file") {
			t.Errorf("%q does not name what is in %q", pattern, got)
		}
	})
}

// Two tasks that may both change a file must never run at the same time.
func FuzzOverlap(f *testing.F) {
	f.Add("src/*.go", "src/a*", "src/a.go")
	f.Add("app", "ap[/pid]", "app/[id]/page.tsx")
	f.Add("a[!x]b", "a/b", "a/b")
	f.Add(`a\/b`, "a/b", "a/b")
	f.Add("{a/b,c}", "a", "a/b/c")
	f.Add("app/[id]/page.tsx", "app/*/page.ts?", "app/[id]/page.tsx")
	f.Add("app/[id]/*", "app/[id]", "app/[id]/page.tsx")
	f.Fuzz(func(t *testing.T, p, q, file string) {
		a, b := []string{p}, []string{q}
		if len(p)+len(q)+len(file) > 80 { // braces multiply
			t.Skip()
		}
		if Overlap(a, b) != Overlap(b, a) {
			t.Errorf("whether %q and %q overlap depends on their order", p, q)
		}
		for _, name := range []string{p, q, file} {
			// With **, Overlap guesses which names are files.
			if clean, err := Clean(name); err != nil || clean != name || strings.Contains(name, "**") || !utf8.ValidString(name) {
				return
			}
		}
		if Match(a, file) && Match(b, file) && !Overlap(a, b) {
			t.Errorf("%q and %q both name %q, and do not overlap", p, q, file)
		}
	})
}

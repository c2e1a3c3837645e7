package rolefile

import (
	"strings"
	"testing"
)

// FuzzParse holds that a body is the file's own last words, and that only front
// matter is ever left out of it.
func FuzzParse(f *testing.F) {
	f.Add("---\nname: a\nmodel: [b, c]\ntools:\n  - d\n---\nAdd.\n---\nUp.")
	f.Add("---\ndescription: Sums. Example: \"a\": b\nreplace：true\n---\n足す")
	f.Add("---\na: &a [*a, *a]\n<<: *a\n? b\n: !!binary c\n---\nAdd.")
	f.Add("---\nname: a")
	f.Add("# Add")
	f.Fuzz(func(t *testing.T, content string) {
		h, body, err := parse("a.md", content)
		whole := strings.TrimSpace(content)
		switch {
		case err != nil:
			wantFault(t, err, "a.md")
		case !strings.HasSuffix(whole, body):
			t.Errorf("the body %q is not the end of the file", body)
		case h == nil && body != whole && whole != "---":
			t.Errorf("with no front matter, the body is %q", body)
		}
	})
}

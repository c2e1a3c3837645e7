package rolefile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestRefusals(t *testing.T) {
	outside := filepath.Join(project(t, map[string]string{"b.md": "Private."}), "b.md")
	for _, tc := range []struct{ name, content, cause string }{
		{"empty", " \n", "no instructions"},
		{"only a rule", "---\n", "no instructions"},
		{"only front matter", "---\nname: a\n---\n", "no instructions"},
		{"endless front matter", "---\nname: a\nAdd it up.\n", "never ends"},
		{"endless front matter after a blank line", "---\n\nreplace: true\nAdd it up.\n", "never ends"},
		{"UTF-16", "\xff\xfeA\x00", "UTF-16"},
		{"too long", strings.Repeat("a", maxBytes+1), "256 KiB"},
		{"a link to nothing", "-> gone.md", "does not exist"},
		{"a link to itself", "-> a.md", "cannot be read"},
		{"a link to a secret", "-> .env", "neither a Markdown file"},
		{"a link to a pipe", "-> pipe.md", "not a regular file"},
		{"a link out", "-> " + outside, "leaves the project"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			root := project(t, map[string]string{"a.md": tc.content, ".env": "KEY=1"})
			must(t, syscall.Mkfifo(filepath.Join(root, "pipe.md"), 0o644))
			_, err := ReadDefinition(root, "a.md")
			wantFault(t, err, "a.md", tc.cause)
		})
	}
}

func TestProjectPathsAreThoseThatChangeTheRole(t *testing.T) {
	outside := filepath.Join(project(t, map[string]string{"b.md": "Add."}), "b.md")
	root := project(t, map[string]string{"docs/a.md": "Add.", "near.md": "-> docs/a.md"})
	must(t, os.Symlink(filepath.Join(root, "docs/a.md"), filepath.Join(root, "far.md")))
	for path, want := range map[string][]string{
		"docs/a.md":                      {"docs/a.md"},
		"near.md":                        {"near.md", "docs/a.md"},
		"far.md":                         {"far.md", "docs/a.md"},
		filepath.Join(root, "docs/a.md"): {"docs/a.md"},
		outside:                          nil,
	} {
		f, err := ReadDefinition(root, path)
		if got := (Stack{f}).ProjectPaths(); err != nil || f.Body != "Add." || !slices.Equal(got, want) {
			t.Errorf("%s gives %q from %q (%v), want %q", path, f.Body, got, err, want)
		}
	}
}

package acp

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyWordsThatMayNameAFileAreEscaped(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "src"), 0o700); err != nil {
		t.Fatal(err)
	}
	for prompt, want := range map[string]string{
		"Add @types/node for me@src.example, with @Override":  "Add @types/node for me@src.example, with @Override",
		"@src/a.go <!--@~/note --> @/etc/x @\"a b\" @a/../..": `\@src/a.go <!--\@~/note --> \@/etc/x \@"a b" \@a/../..` + escapeNote,
		" /logout": requestHeading + " /logout",
		"!ls":      requestHeading + "!ls",
	} {
		if got := literal(prompt, dir); got != want {
			t.Errorf("%q became %q, want %q", prompt, got, want)
		}
	}
}

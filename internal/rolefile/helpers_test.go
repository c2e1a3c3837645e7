package rolefile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/fault"
)

// project returns a folder with the given files. Content that starts with "-> "
// makes a link.
func project(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			must(t, os.Symlink(target, path))
		} else {
			must(t, os.WriteFile(path, []byte(content), 0o644))
		}
	}
	return root
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantFault checks that err is the user's to mend, and says each of the parts.
func wantFault(t *testing.T, err error, parts ...string) {
	t.Helper()
	input, ok := errors.AsType[*fault.Input](err)
	if !ok || input.Hint == "" {
		t.Fatalf("got %#v, want a fault with a remedy", err)
	}
	for _, part := range parts {
		if !strings.Contains(input.Message, part) {
			t.Errorf("the error lacks %q: %s", part, input.Message)
		}
	}
}

package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/workspace"
)

func TestAClaimThatFailedIsMadeAgain(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	before, after := t.TempDir(), filepath.Join(t.TempDir(), "moved")
	pool, err := workspace.Dir(&git.Repo{CommonDir: before}, before, "id")
	must(err)
	alternates := filepath.Join(pool, "agent-1/work/.git/objects/info/alternates")
	must(os.MkdirAll(alternates, 0o700)) // a folder, which cannot be written
	must(os.Rename(before, after))

	moved := &git.Repo{CommonDir: after}
	if _, err := workspace.Dir(moved, after, "id"); err == nil {
		t.Fatal("a pool was claimed whose workspace cannot borrow the objects")
	}
	must(os.Remove(alternates))
	must(os.WriteFile(alternates, []byte(before), 0o600))
	_, err = workspace.Dir(moved, after, "id")
	must(err)
	if got, _ := os.ReadFile(alternates); !strings.HasPrefix(string(got), after) {
		t.Errorf("the workspace borrows from %s, want %s", got, after)
	}
}

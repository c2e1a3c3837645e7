package opencode

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/sandbox"
)

func TestShieldCopiesNoHiddenFile(t *testing.T) {
	home := t.TempDir()
	hidden := filepath.Join(home, ".netrc")
	if err := os.WriteFile(hidden, []byte("password"), 0o600); err != nil {
		t.Fatal(err)
	}
	env, err := shield(agent.Request{
		Env: []string{"HOME=" + home, "OPENCODE_CONFIG=" + hidden}, Scratch: t.TempDir(),
		Sandbox: sandbox.Policy{Mechanism: sandbox.Mechanism{Kind: sandbox.Landlock}, Hide: []string{hidden}},
	})
	if got := proc.Getenv(env, "OPENCODE_CONFIG"); err != nil || got != hidden {
		t.Errorf("OpenCode is led to %s, with the error %v", got, err)
	}
}

func TestRestoreFollowsNoLink(t *testing.T) {
	dir, users := t.TempDir(), t.TempDir()
	folder, kept := filepath.Join(dir, ".opencode"), filepath.Join(users, "package.json")
	if os.Mkdir(folder, 0o700) != nil || os.WriteFile(kept, nil, 0o600) != nil {
		t.Fatal("cannot create the files")
	}
	before := survey(dir)
	if os.Remove(folder) != nil || os.Symlink(users, folder) != nil {
		t.Fatal("cannot replace the folder")
	}
	if err := before.restore(); err != nil || len(agent.Existing(kept)) == 0 {
		t.Errorf("the user's file is gone, or restore failed: %v", err)
	}
}

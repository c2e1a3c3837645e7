package codex

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/role"
)

// sandbox is the arguments and variables that set what a role's commands may do.
type sandbox struct{ args, env []string }

func newSandbox(req agent.Request) (sandbox, error) {
	if req.Access != role.Write {
		return sandbox{args: []string{"--sandbox=read-only"}}, nil
	}
	// Tests listen on loopback, and Codex has one switch for the whole network.
	box := sandbox{args: []string{"--sandbox=workspace-write", "-c", "sandbox_workspace_write.network_access=true"}}

	// A folder that holds this workspace holds the other tasks' too.
	exposes := func(dir string) bool { return contains(dir, filepath.Dir(req.Dir)) || contains(dir, req.Checkout) }
	for _, dir := range cacheDirs(req.Env) {
		// The sandbox can open only a folder that exists.
		if !exposes(dir) && !contains(req.Checkout, dir) && os.MkdirAll(dir, 0o755) == nil {
			box.args = append(box.args, "--add-dir="+dir)
		}
	}

	// Codex opens /tmp and TMPDIR by itself.
	if exposes("/tmp") {
		box.args = append(box.args, "-c", "sandbox_workspace_write.exclude_slash_tmp=true")
	}
	if tmp := proc.Getenv(req.Env, "TMPDIR"); exposes(tmp) || tmp == "" && exposes("/tmp") {
		tmp = filepath.Join(req.Scratch, "tmp")
		box.env = []string{"TMPDIR=" + tmp}
		return box, os.MkdirAll(tmp, 0o700)
	}
	return box, nil
}

// contains reports whether path is dir or lies in it. Nothing contains, or
// lies in, the empty path.
func contains(dir, path string) bool {
	if dir == "" || path == "" {
		return false
	}
	rel, err := filepath.Rel(resolve(dir), resolve(path))
	return err == nil && !slices.Contains(strings.Split(rel, string(filepath.Separator)), "..")
}

// resolve follows the links in as much of path as exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

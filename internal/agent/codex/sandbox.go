package codex

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/toolchain"
)

// sandbox is the arguments and variables that set what a role's commands may do.
type sandbox struct{ args, env []string }

// withReadOnlyWorkspace returns req with the workspace closed to a role that only reads.
// Codex has no way to withhold its shell and its patches but its own sandbox.
func withReadOnlyWorkspace(req agent.Request) agent.Request {
	if req.Access == role.Write {
		return req
	}
	isWorkspace := func(path string) bool { return path == req.Dir }
	req.Sandbox.Write = slices.DeleteFunc(slices.Clone(req.Sandbox.Write), isWorkspace)
	req.Sandbox.Read = append(slices.Clone(req.Sandbox.Read), req.Dir)
	return req
}

func newSandbox(req agent.Request) (sandbox, error) {
	if req.Sandbox.Confines() { // Codex's own cannot start inside tewake's
		return sandbox{args: []string{"--sandbox=danger-full-access"}}, nil
	}
	if req.Access != role.Write {
		return sandbox{args: []string{"--sandbox=read-only"}}, nil
	}
	// Tests listen on loopback, and Codex has one switch for the whole network.
	box := sandbox{args: []string{"--sandbox=workspace-write", "-c", "sandbox_workspace_write.network_access=true"}}

	// A folder that holds this workspace holds the other tasks' too.
	exposes := func(dir string) bool {
		return stream.Contains(dir, filepath.Dir(req.Dir)) || stream.Contains(dir, req.Checkout)
	}
	getenv := func(name string) string { return proc.Getenv(req.Env, name) }
	isInstalled := func(program string) bool {
		_, err := proc.LookPath(program, req.Env)
		return err == nil
	}
	for _, dir := range append(toolchain.Caches(getenv, isInstalled), req.Private) {
		// The sandbox can open only a folder that exists.
		if !exposes(dir) && !stream.Contains(req.Checkout, dir) && os.MkdirAll(dir, 0o755) == nil {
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

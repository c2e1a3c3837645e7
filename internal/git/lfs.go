package git

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// SkipLFSPush is the variable that turns Git LFS's part of a pre-push hook off.
// Push does that part, since it needs the user's credentials.
const SkipLFSPush = "GIT_LFS_SKIP_PUSH=1"

// pushLFS uploads the LFS objects that commit brings to a remote, as LFS's own
// pre-push hook would. It starts no process if the repository stores none.
func (r *Repo) pushLFS(ctx context.Context, remote, branch, commit string) error {
	config, err := r.settings(ctx)
	if err != nil {
		return err
	}
	stored := config.get("lfs.storage") != "" || isFolder(filepath.Join(r.CommonDir, "lfs", "objects"))
	if !config.hasLFS() || !stored {
		return nil
	}
	out, err := r.run(ctx, call{network: true, stdin: HookInput(branch, commit, ""), args: []string{"lfs", "pre-push", "--", remote}})
	if err == nil {
		return nil
	}
	if out = strings.TrimSpace(out); out != "" { // where LFS names missing objects and locked files
		err = fmt.Errorf("%w\n%s", err, strings.ToValidUTF8(out[max(0, len(out)-maxStderr):], ""))
	}
	return fmt.Errorf("upload LFS objects: %w", err)
}

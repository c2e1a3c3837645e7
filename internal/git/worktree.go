package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Worktree is a linked worktree of the user's repository, with a detached HEAD.
// What is committed through it has their identity, signing and hooks.
type Worktree struct {
	// GitFile is the content of a .git file that makes any folder its checkout.
	GitFile []byte
	GitDir  string
}

// AddWorktree registers a worktree at the folder anchor, which gets no files. It
// takes the place of one that was left there.
func (r *Repo) AddWorktree(ctx context.Context, anchor, commit string) (Worktree, error) {
	if err := errors.Join(requireIDs(commit), r.RemoveWorktree(ctx, anchor)); err != nil {
		return Worktree{}, err
	}
	if _, err := r.run(ctx, call{finish: true, config: []string{"worktree.useRelativePaths=false"}, args: []string{
		"worktree", "add", "--quiet", "--force", "--force", "--detach", "--no-checkout", "--", anchor, commit,
	}}); err != nil {
		return Worktree{}, err
	}
	link, err := os.ReadFile(filepath.Join(anchor, ".git"))
	return Worktree{GitFile: link, GitDir: linkedGitDir(anchor)}, err
}

// RemoveWorktree undoes AddWorktree, if there is anything to undo.
func (r *Repo) RemoveWorktree(ctx context.Context, anchor string) error {
	if _, err := os.Lstat(anchor); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	// With its folder gone, git asks nothing about the state of its files.
	if err := os.RemoveAll(anchor); err != nil {
		return err
	}
	_, err := r.run(context.WithoutCancel(ctx), call{args: []string{"worktree", "remove", "--force", "--force", "--", anchor}})
	if _, unregistered := errors.AsType[*exitError](err); unregistered {
		return nil
	}
	return err
}

// HooksPath returns the user's core.hooksPath, or "".
func (r *Repo) HooksPath(ctx context.Context) (string, error) {
	config, err := r.settings(ctx)
	return config.get("core.hookspath"), err
}

// HooksPathIn returns the core.hooksPath of a configuration file, or "".
func (r *Repo) HooksPathIn(ctx context.Context, file string) (string, error) {
	out, err := r.git(ctx, "config", "--file", file, "--get", "core.hooksPath")
	if saidNo(err) {
		err = nil
	}
	return strings.TrimSpace(out), err
}

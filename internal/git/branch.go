package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const heads = "refs/heads/"

// ErrMoved means that a branch was not where the caller thought.
var ErrMoved = errors.New("the branch has moved")

// Branches returns the short names of the branches that start with prefix.
func (r *Repo) Branches(ctx context.Context, prefix string) ([]string, error) {
	folder := prefix[:strings.LastIndex(prefix, "/")+1]
	out, err := r.git(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", heads+folder)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(lines(out), func(name string) bool { return !strings.HasPrefix(name, prefix) }), nil
}

// Position is where a checkout stands.
type Position struct {
	Branch string `json:"branch,omitempty"` // empty on a detached HEAD
	Commit string `json:"commit,omitempty"` // empty before the first one
}

// Position returns where the user's checkout stands.
func (r *Repo) Position(ctx context.Context) (p Position, err error) {
	out, err := r.git(ctx, "symbolic-ref", "--quiet", "HEAD")
	if err != nil && !saidNo(err) {
		return p, err
	}
	p.Branch = strings.TrimPrefix(strings.TrimSpace(out), heads)
	p.Commit, err = r.Head(ctx)
	return p, err
}

// MoveBranch points branch at to, provided that it points at from; an empty
// from means that it must not exist yet. Otherwise the error is ErrMoved. The
// reason goes in the reflog. Once begun, the move outlives ctx. It does not
// look whether the branch is checked out: ask CheckedOut first.
func (r *Repo) MoveBranch(ctx context.Context, branch, from, to, reason string) error {
	if err := requireIDs(to, cmp.Or(from, to)); err != nil {
		return fmt.Errorf("move %s: %w", branch, err)
	}
	reason = cmp.Or(strings.ReplaceAll(reason, "\x00", ""), "tewake")
	_, err := r.run(ctx, call{finish: true, args: []string{
		"update-ref", "--no-deref", "--create-reflog", "-m", reason, heads + branch, to, from,
	}})
	if err == nil {
		return nil
	}
	if now, lookup := r.Resolve(ctx, heads+branch); lookup == nil && now != from {
		err = ErrMoved
	}
	return fmt.Errorf("move %s: %w", branch, err)
}

// CheckedOut returns the worktree that has branch checked out, or is rebasing
// or bisecting it, or "" if none does. A worktree whose folder was deleted
// does not count.
func (r *Repo) CheckedOut(ctx context.Context, branch string) (string, error) {
	out, err := r.git(ctx, "worktree", "list", "--porcelain", "-z")
	if err != nil {
		return "", err
	}
	for i, worktree := range split(out, "\x00\x00") {
		facts := records(worktree)
		if slices.ContainsFunc(facts, func(fact string) bool { return strings.HasPrefix(fact, "prunable") }) {
			continue
		}
		path, gitDir := strings.TrimPrefix(facts[0], "worktree "), r.CommonDir
		if i > 0 {
			gitDir = linkedGitDir(path)
		}
		if slices.Contains(facts, "branch "+heads+branch) || gitDir != "" && busyWith(gitDir, branch) {
			return path, nil
		}
	}
	return "", nil
}

// linkedGitDir returns the git directory of a linked worktree, or "".
func linkedGitDir(worktree string) string {
	link, err := os.ReadFile(filepath.Join(worktree, ".git"))
	if err != nil {
		return ""
	}
	dir := strings.TrimSuffix(strings.TrimPrefix(string(link), "gitdir: "), "\n")
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(worktree, dir)
}

// busyWith reports whether a rebase or a bisection in gitDir will come back to
// branch. HEAD is detached meanwhile, so the list of worktrees does not tell.
func busyWith(gitDir, branch string) bool {
	for _, file := range []string{"rebase-merge/head-name", "rebase-merge/update-refs", "rebase-apply/head-name", "BISECT_START"} {
		state, _ := os.ReadFile(filepath.Join(gitDir, file)) // absent unless one is under way
		if names := lines(string(state)); slices.Contains(names, heads+branch) || slices.Contains(names, branch) {
			return true
		}
	}
	return false
}

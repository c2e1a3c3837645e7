package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrUnrelated means that histories have no commit in common.
var ErrUnrelated = errors.New("the histories have nothing in common")

// MergeBase returns the newest commit that commit shares with any of others.
func (r *Repo) MergeBase(ctx context.Context, commit string, others ...string) (string, error) {
	ids := slices.Concat([]string{commit}, others)
	if err := requireIDs(ids...); err != nil {
		return "", err
	}
	out, err := r.git(ctx, append([]string{"merge-base"}, ids...)...)
	if saidNo(err) {
		return "", ErrUnrelated
	}
	return strings.TrimSpace(out), err
}

// Graft returns a commit with the tree of commit that descends from parent:
// commit itself, if it does. Merge can then apply the difference between the two.
func (r *Repo) Graft(ctx context.Context, commit, parent string) (string, error) {
	if ok, err := r.IsAncestor(ctx, parent, commit); ok || err != nil {
		return commit, err
	}
	tree, err := r.Tree(ctx, commit)
	if err != nil {
		return "", err
	}
	return r.commitTree(ctx, call{env: anonymous, stdin: "Graft\n"}, tree, parent)
}

// Join returns a merge commit of ours and theirs, in which a path that conflicts
// is as it is in resolved. Where one contains the other, it returns that one.
func (r *Repo) Join(ctx context.Context, ours, theirs, resolved string) (string, error) {
	base, err := r.MergeBase(ctx, ours, theirs)
	switch {
	case err != nil || base == theirs:
		return ours, err
	case base == ours:
		return theirs, nil
	}
	merged, err := r.Merge(ctx, base, ours, theirs)
	if err != nil {
		return "", err
	}
	joined, err := r.commitTree(ctx, call{env: anonymous, stdin: "Merge\n"}, merged.Tree, ours, theirs)
	if err != nil {
		return "", err
	}
	return r.Restore(ctx, joined, resolved, merged.Conflicts)
}

// MergeText applies the difference between base and theirs to ours. It reports
// false if they conflict.
func (r *Repo) MergeText(ctx context.Context, base, ours, theirs string) (merged string, ok bool, err error) {
	folder, err := os.MkdirTemp("", "tewake-merge-")
	if err != nil {
		return "", false, fmt.Errorf("merge two texts: %w", err)
	}
	defer os.RemoveAll(folder) //nolint:errcheck // a temporary folder
	for name, content := range map[string]string{"base": base, "ours": ours, "theirs": theirs} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			return "", false, fmt.Errorf("merge two texts: %w", err)
		}
	}
	out, err := r.exec(ctx, folder, nil, call{args: []string{"merge-file", "--stdout", "--quiet", "ours", "base", "theirs"}})
	if failure, exited := errors.AsType[*exitError](err); exited && failure.exit.ExitCode() < 128 { // the number of conflicts
		return "", false, nil
	}
	return out, err == nil, err
}

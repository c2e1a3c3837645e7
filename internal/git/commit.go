package git

import (
	"context"
	"fmt"
	"strings"
)

const messageEncoding = "i18n.commitEncoding=UTF-8"

// Head returns the commit of the user's checkout, or "" if there is none yet.
func (r *Repo) Head(ctx context.Context) (string, error) { return r.Resolve(ctx, "HEAD") }

// Resolve returns the commit that ref names, or "" if it names none. Give a
// branch as refs/heads/NAME, since a tag of the same name would win.
func (r *Repo) Resolve(ctx context.Context, ref string) (string, error) {
	out, err := r.git(ctx, "rev-list", "--max-count=1", "--ignore-missing", "--no-commit-header", "--format=%H %T",
		"--end-of-options", ref+"^{commit}", "--")
	if err != nil || out == "" {
		return "", err
	}
	commit, tree, _ := strings.Cut(strings.TrimSpace(out), " ")
	r.trees.put(commit, tree, 1)
	return commit, nil
}

// Tree returns the tree of commit. It starts no process for a commit that r
// has resolved or made.
func (r *Repo) Tree(ctx context.Context, commit string) (string, error) {
	if tree, ok := r.trees.get(commit); ok {
		return tree, nil
	}
	if err := requireIDs(commit); err != nil {
		return "", err
	}
	out, err := r.git(ctx, "rev-parse", "--verify", "--quiet", commit+"^{tree}")
	if saidNo(err) {
		return "", fmt.Errorf("read commit %s: it is not in the repository", commit)
	} else if err != nil {
		return "", err
	}
	tree := strings.TrimSpace(out)
	r.trees.put(commit, tree, 1)
	return tree, nil
}

// Commit makes a commit of tree in the user's name, unsigned and without
// hooks. No ref points to it: pin it before relying on it.
func (r *Repo) Commit(ctx context.Context, tree, message string, parents ...string) (string, error) {
	config, err := r.settings(ctx)
	if err != nil {
		return "", err
	}
	message = strings.TrimSpace(strings.ReplaceAll(message, "\x00", "")) + "\n"
	return r.commitTree(ctx, call{env: config.identityEnv(), stdin: message}, tree, parents...)
}

// Extend returns a child of parent with the given tree, or parent itself if
// that is its tree already.
func (r *Repo) Extend(ctx context.Context, parent, tree, message string) (string, error) {
	if before, err := r.Tree(ctx, parent); err != nil {
		return "", err
	} else if before == tree {
		return parent, nil
	}
	return r.Commit(ctx, tree, message, parent)
}

// anonymous makes a commit's ID depend on its content alone.
var anonymous = []string{
	"GIT_AUTHOR_NAME=" + fallbackName, "GIT_AUTHOR_EMAIL=" + fallbackEmail, "GIT_AUTHOR_DATE=2000-01-01T00:00:00Z",
	"GIT_COMMITTER_NAME=" + fallbackName, "GIT_COMMITTER_EMAIL=" + fallbackEmail, "GIT_COMMITTER_DATE=2000-01-01T00:00:00Z",
}

// EmptyRoot returns a commit with no parent and no file, to stand in for HEAD
// in a repository that has no commit. It is the same on every call.
func (r *Repo) EmptyRoot(ctx context.Context) (string, error) {
	tree, err := r.git(ctx, "hash-object", "-w", "-t", "tree", "--stdin")
	if err != nil {
		return "", err
	}
	return r.commitTree(ctx, call{env: anonymous, stdin: "Start from an empty project\n"}, strings.TrimSpace(tree))
}

// commitTree runs c, which holds the identity and the message, as commit-tree.
func (r *Repo) commitTree(ctx context.Context, c call, tree string, parents ...string) (string, error) {
	if err := requireIDs(append([]string{tree}, parents...)...); err != nil {
		return "", err
	}
	c.config = append(c.config, messageEncoding)
	c.args = []string{"commit-tree", "--no-gpg-sign", tree}
	for _, parent := range parents {
		c.args = append(c.args, "-p", parent)
	}
	out, err := r.run(ctx, c)
	if err != nil {
		return "", err
	}
	commit := strings.TrimSpace(out)
	r.trees.put(commit, tree, 1)
	return commit, nil
}

package turn

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/glob"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workspace"
)

// reviewCopies warns of the entries of copy that match no file. It does so once
// for a run, whichever process asks first.
func (l *Local) reviewCopies(patterns []string) (warnings []string, err error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	if err := os.MkdirAll(l.LogDir, 0o700); err != nil {
		return nil, err
	}
	mark, err := os.OpenFile(filepath.Join(l.LogDir, ".copy-"+text.Digest(patterns...)), os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	unmatched, err := workspace.Unmatched(l.Repo, patterns)
	where := "your checkout"
	if l.Worker != "" {
		where = l.Repo.Root + " on the worker " + l.Worker
	}
	for _, pattern := range unmatched {
		warnings = append(warnings, fmt.Sprintf("copy: %q matches no file in %s; create it, or take it out of the configuration", pattern, where))
	}
	return warnings, errors.Join(err, mark.Close())
}

// stamps is how the copies of the user's untracked files were before a turn, by path.
type stamps map[string]fs.FileInfo

func stampCopies(ws *workspace.Workspace) stamps {
	files := stamps{}
	for _, name := range ws.Copied() {
		if info, err := os.Lstat(filepath.Join(ws.Dir, name)); err == nil {
			files[name] = info
		}
	}
	return files
}

// edited returns the copies that have changed since, which no snapshot shows.
func (f stamps) edited(ws *workspace.Workspace) []string {
	var edited []string
	for name, then := range f {
		now, err := os.Lstat(filepath.Join(ws.Dir, name))
		if err == nil && (now.Size() != then.Size() || !now.ModTime().Equal(then.ModTime())) {
			edited = append(edited, name)
		}
	}
	slices.Sort(edited)
	return edited
}

// IsCopied reports whether workspaces get an untracked file of the user's: because
// one of patterns names it, or because agents read it.
func IsCopied(patterns []string, name string) bool {
	return glob.Match(patterns, name) || workspace.IsAgentFile(name)
}

// Sibling is a project outside the repository that it depends on.
type Sibling = workspace.Sibling

// Siblings returns those of commit, and whether workspaces have a copy of each.
func Siblings(ctx context.Context, repo *git.Repo, commit string) ([]Sibling, error) {
	return workspace.Siblings(ctx, repo, commit)
}

// WorkspacesFolder returns the folder under which the workspaces of all repositories lie.
func WorkspacesFolder() (string, error) { return workspace.Cache() }

// mainCheckout returns the repository's main checkout if the user's is a linked
// worktree, and otherwise "".
func (l *Local) mainCheckout() string {
	if dir := filepath.Dir(l.Repo.CommonDir); filepath.Base(l.Repo.CommonDir) == ".git" && dir != l.Repo.Root {
		return dir
	}
	return ""
}

package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/glob"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/slug"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/workspace"
)

// How a new run gets its base and its number.

const branchPrefix = "tewake/"

func (j *Job) create(ctx context.Context, title string, dirty bool) (err error) {
	a := j.app
	if j.commit == "" {
		if j.commit, err = a.repo.EmptyRoot(ctx); err != nil {
			return err
		}
	}
	if dirty {
		if err := j.takeInUncommitted(ctx); err != nil {
			return err
		}
		title = a.masker.String(title)
	}
	if j.commit, err = j.withDocuments(ctx, j.commit); err != nil {
		return err
	}
	pins, err := j.encode()
	if err != nil {
		return err
	}
	taken, err := a.highestNumber(ctx)
	if err != nil {
		return err
	}
	if a.journal == nil {
		if a.journal, err = journal.Create(a.repo.CommonDir); err != nil {
			return err
		}
	}
	n := journal.NewRun{Workflow: j.commands[0], Slug: slug.Make(title), Title: title, Base: j.commit, After: taken, Pins: pins, Next: j.commands[1:]}
	if builds(n.Workflow) {
		n.BranchPrefix = branchPrefix
	}
	j.run, j.lock, err = a.journal.Begin(n)
	return err
}

// copied reports whether a file reaches workspaces without being committed.
func (j *Job) copied(name string) bool {
	return workspace.IsAgentFile(name) || glob.Match(j.cast.cfg.Copy, name)
}

// takeInUncommitted makes the user's checkout the base. It notes which new files they
// have staged, and learns the credentials in the private ones.
func (j *Job) takeInUncommitted(ctx context.Context) error {
	a, start := j.app, j.commit
	base, err := j.snapshot(ctx)
	if err != nil {
		return err
	}
	changes, err := a.repo.Changes(ctx, start, base)
	if err != nil {
		return err
	}
	added := git.Paths(slices.DeleteFunc(changes, func(c git.Change) bool { return c.Status != git.Added }))
	untracked, err := a.repo.Untracked(ctx, added)
	if err != nil {
		return err
	}
	slices.Sort(untracked)
	for _, name := range added {
		if _, isUntracked := slices.BinarySearch(untracked, name); !isUntracked {
			j.request.Staged = append(j.request.Staged, name)
		}
	}
	if err := a.learnTakenIn(ctx, j.request.From, base); err != nil {
		return err
	}
	j.commit, j.request.Text = base, a.masker.String(j.request.Text)
	return nil
}

// snapshot returns the user's checkout as a commit, less the files that are copied or private.
func (j *Job) snapshot(ctx context.Context) (string, error) {
	repo := j.app.repo
	commit, err := repo.SnapshotCheckout(ctx, j.commit)
	if err != nil {
		return "", err
	}
	changes, err := repo.Changes(ctx, j.commit, commit)
	if err != nil {
		return "", err
	}
	private := git.Paths(slices.DeleteFunc(changes, func(c git.Change) bool { return c.Status != git.Added || !j.copied(c.Path) }))
	if commit, err = repo.Restore(ctx, commit, j.commit, slices.Concat(private, j.private)); err != nil {
		return "", err
	}
	tree, err := repo.Tree(ctx, commit)
	if err != nil {
		return "", err
	}
	return repo.Extend(ctx, j.commit, tree, "Include uncommitted changes") // with no parent that has them
}

// highestNumber looks at branches and run folders, which may have come from
// another clone.
func (a *App) highestNumber(ctx context.Context) (highest int, err error) {
	names, err := a.repo.Branches(ctx, branchPrefix)
	if err != nil {
		return 0, err
	}
	folders, _ := os.ReadDir(filepath.Join(a.repo.Root, status.Folder(""))) // there may be none
	for _, folder := range folders {
		names = append(names, folder.Name())
	}
	for _, name := range names {
		digits, _, _ := strings.Cut(strings.TrimPrefix(name, branchPrefix), "-")
		if n, err := strconv.Atoi(digits); err == nil && len(digits) == 4 {
			highest = max(highest, n)
		}
	}
	return highest, nil
}

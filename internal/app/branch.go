package app

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
)

// Where a run's branch begins and ends.

// head returns the commit at which a run's branch is. That is its base if the
// run was killed before it could make the branch.
func (a *App) head(ctx context.Context, r *journal.Run) (string, error) {
	if err := built(r); err != nil {
		return "", err
	}
	head, err := a.repo.Resolve(ctx, "refs/heads/"+r.Branch)
	if head != "" || err != nil {
		return head, err
	}
	intents, err := r.Intents()
	if len(intents) == 0 || err != nil {
		return r.Base, err
	}
	return "", fault.New("the branch %s has been deleted", r.Branch).
		Remedy("Bring it back with `git branch %s %s`.", r.Branch, intents[len(intents)-1].Commit)
}

// origin returns the project without a run's work, as far as git still has that.
func (a *App) origin(ctx context.Context, r *journal.Run) (string, error) {
	d, err := r.Delivery()
	if err != nil || d.Origin == "" {
		return r.Base, err
	}
	commit, err := a.repo.Resolve(ctx, d.Origin)
	return cmp.Or(commit, r.Base), err
}

// usersCommit returns the commit that a run began on. Unlike its base, that has no uncommitted file.
func (a *App) usersCommit(ctx context.Context, from git.Position, base string) (string, error) {
	if from.Commit == "" && from.Branch != "" { // the branch had no commit yet
		return a.repo.EmptyRoot(ctx)
	}
	return cmp.Or(from.Commit, base), nil
}

// withLeftOut returns a commit of the run's branch with the user's uncommitted files that
// shipping had taken off by then, as the agents left them. Applying it deletes none of those.
func (a *App) withLeftOut(ctx context.Context, r *journal.Run, commit string) (string, error) {
	d, err := r.Delivery()
	if err != nil {
		return "", err
	}
	bySource := map[string][]string{}
	for _, path := range d.LeftOut {
		source := cmp.Or(d.LeftOutAt[path], r.Base)
		bySource[source] = append(bySource[source], path)
	}
	sources := slices.Sorted(maps.Keys(bySource))
	earlier, err := a.repo.Reachable(ctx, commit, sources)
	if err != nil {
		return "", err
	}
	for _, source := range sources {
		if !earlier[source] {
			continue
		}
		commit, err = a.repo.Restore(ctx, commit, source, bySource[source])
		if err != nil {
			return "", err
		}
	}
	return commit, nil
}

// bare reports whether a run's branch has none of the run's own work. What sync merged in is none.
func (a *App) bare(ctx context.Context, r *journal.Run) (bool, error) {
	head, err := a.head(ctx, r)
	if err != nil || head == r.Base {
		return true, err
	}
	origin, err := a.origin(ctx, r)
	if err != nil || origin == r.Base {
		return false, err
	}
	changes, err := a.repo.Changes(ctx, origin, head)
	return len(changes) == 0, err
}

// fitFor refuses commands that follow the building while the branch lacks what the user
// has asked for since, or has nothing that they could speak of.
func (a *App) fitFor(ctx context.Context, r *journal.Run, commands []string) error {
	if err := a.upToDate(ctx, r); err != nil {
		return err
	}
	if bare, err := a.bare(ctx, r); err != nil || !bare {
		return err
	}
	stages, err := r.Stages()
	unfinished := slices.ContainsFunc(stages, func(s journal.Stage) bool { return builds(s.Command) && s.State != journal.Done })
	const remedy = "See where it stands with `tewake status %d`."
	switch {
	case unfinished && slices.Contains(commands, verifyCommand):
		return fault.New("%s has landed nothing to verify yet", r.ID).Remedy(remedy, r.Number)
	case slices.Contains(commands, shipCommand):
		return fault.New("nothing has landed in %s, so there is nothing to ship", r.ID).Remedy(remedy, r.Number)
	}
	return err
}

// built refuses a run that has no branch.
func built(r *journal.Run) error {
	if r.Branch != "" {
		return nil
	}
	if r.Workflow == designCommand {
		return onlyDesign(r)
	}
	return fault.New("%s is a plan, and nothing of it has been built", r.ID).Remedy("Once it is approved, build it with `tewake run --plan %d`.", r.Number)
}

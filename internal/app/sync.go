package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
)

// Sync returns the job of merging base into a run's branch. Empty, that is the
// branch that the run began on, as this repository has it.
func (a *App) Sync(ctx context.Context, ref, base string, opts Options) (*Job, error) {
	r, stages, err := a.continuable(ref, opts)
	if err != nil {
		return nil, err
	}
	if _, ok := standingTeam(stages); ok {
		return nil, fault.New("%s has a team, which merges the base in when its pull request conflicts", r.ID).Remedy("Let it go on with `tewake resume %d`.", r.Number)
	}
	if err := built(r); err != nil {
		return nil, err
	}
	if opts.Then, err = follow(runCommand, opts.Then); err != nil {
		return nil, err
	}
	p, err := readPins(r)
	if err != nil {
		return nil, err
	}
	next := journal.Merged{Name: cmp.Or(base, p.request.From.Branch), Local: true}
	if next.Name == "" {
		return nil, fault.New("%s began on no branch", r.ID).Remedy("Say what to merge, as in --base main.")
	}
	if next.Commit, err = a.repo.Resolve(ctx, next.Name); err != nil {
		return nil, err
	} else if next.Commit == "" {
		return nil, fault.New("there is no commit at %q", next.Name).Remedy("Give --base a branch, such as main or origin/main.")
	}
	if len(opts.Then) > 0 {
		if err := a.fitFor(ctx, r, opts.Then); err != nil {
			return nil, err
		}
	}
	same := p.request.Sync == next
	p.request.Sync = next
	commands := slices.Concat([]string{syncCommand}, opts.Then)
	return a.continuation(ctx, r, p, opts, commands, goingOn(commands, func(journal.Stage) bool { return same }))
}

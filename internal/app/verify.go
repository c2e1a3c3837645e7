package app

import (
	"context"
	"slices"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
)

// Verify returns the job of verifying what a run has landed. A verification
// that was cut short goes on; one that failed gives way to a new one.
func (a *App) Verify(ctx context.Context, ref string, opts Options) (*Job, error) {
	r, stages, err := a.continuable(ref, opts)
	if err != nil {
		return nil, err
	}
	if _, ok := standingTeam(stages); ok && len(opts.Then) > 0 {
		return nil, fault.New("--then: %s has a team, which ships its work itself", r.ID).Remedy("Verify it alone, and go on with `tewake resume %d`.", r.Number)
	}
	if err := built(r); err != nil {
		return nil, err
	}
	if opts.Then, err = follow(verifyCommand, opts.Then); err != nil {
		return nil, err
	}
	p, err := readPins(r)
	if err != nil {
		return nil, err
	}
	if err := a.upToDate(ctx, r); err != nil {
		return nil, err
	}
	if err := a.hasLanded(ctx, r, stages); err != nil {
		return nil, err
	}
	commands := slices.Concat([]string{verifyCommand}, opts.Then)
	return a.continuation(ctx, r, p, opts, commands, goingOn(commands, func(last journal.Stage) bool { return last.State != journal.Failed }))
}

// hasLanded refuses a run that is unfinished and has nothing on its branch: a pass
// would say nothing of its work.
func (a *App) hasLanded(ctx context.Context, r *journal.Run, stages []journal.Stage) error {
	bare, err := a.bare(ctx, r)
	if err != nil || !bare || !slices.ContainsFunc(stages, func(s journal.Stage) bool { return builds(s.Command) && s.State != journal.Done }) {
		return err
	}
	return fault.New("%s has landed nothing to verify yet", r.ID).Remedy("See where it stands with `tewake status %d`.", r.Number)
}

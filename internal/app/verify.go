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
	commands := slices.Concat([]string{verifyCommand}, opts.Then)
	if err := a.fitFor(ctx, r, commands); err != nil {
		return nil, err
	}
	return a.continuation(ctx, r, p, opts, commands, goingOn(commands, func(last journal.Stage) bool { return last.State != journal.Failed }))
}

package fleet

import (
	"cmp"
	"context"
	"errors"

	"github.com/tewake/tewake/internal/git"
)

// How a coordinator keeps the edits of turns that were cut short.

// errNotKept marks a failure after which a run's refs and workspaces must stay.
var errNotKept = errors.New("the edits of a turn are not kept yet")

// keep pins a commit with the edits of a stopped turn, and tells the user of it.
// commit may be empty.
func (c *Coordinator) keep(ctx context.Context, step, commit string) error {
	if commit == "" {
		return nil
	}
	if err := c.Repo.Pin(ctx, c.Run, commit); err != nil {
		return err
	}
	c.Warn(step, "stopped; its work is kept at "+git.Short(commit))
	return nil
}

// keepEditsOf is keep for a turn that a killed process left, whether it was stopped just
// now or had ended unheard. done is its receipt, and may be empty. The reply stays on the
// remote, for a run that goes on.
func (c *Coordinator) keepEditsOf(ctx context.Context, left call, done receipt) error {
	if left.Step == "" || c.Stored(left.Step, left.Commit) {
		return nil
	}
	if done.Parcel == "" {
		found, ok := c.salvage(ctx, left.Order)
		if !ok { // its worker has sent nothing
			return nil
		}
		done = found
	}
	err := c.fetch(ctx, left, done)
	if _, nowhere := errors.AsType[lost](err); nowhere {
		return nil
	} else if err != nil {
		return err
	}
	got, err := readDocument[reply](ctx, c.Repo, done.Parcel)
	if err != nil {
		return err
	}
	edits := cmp.Or(got.Edits, got.Turn.Commit)
	if edits == left.Commit {
		return nil
	}
	return c.keep(ctx, left.Step, edits)
}

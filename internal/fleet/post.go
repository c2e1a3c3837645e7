package fleet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/git"
)

// How a coordinator sends and fetches the parcels of a call, and has them deleted.

func (c *Coordinator) send(ctx context.Context, p packing[request]) (o order, err error) {
	if err := os.MkdirAll(c.CallDir, 0o700); err != nil { // by which a later process knows that there may be refs
		return o, err
	}
	o = order{Scope: c.Scope, Call: newID()}
	if o.Parcel, err = p.wrap(ctx, c.Repo, o.Scope, o.in()); err != nil {
		return o, err
	}
	return o, persist(ctx, func() error { return c.Repo.Send(ctx, c.Remote, o.Scope, o.in(), o.Parcel) })
}

// salvage returns the receipt of a call that its worker finished and could not
// report, as when it was shut down while the server was away.
func (c *Coordinator) salvage(ctx context.Context, o order) (done receipt, ok bool) {
	if c.Repo.Collect(ctx, c.Remote, o.Scope, o.out()) == nil {
		done.Parcel, _ = c.Repo.Resolve(ctx, "refs/tewake/"+o.Scope+"/"+o.out()) // "" if it fails
	}
	return done, done.Parcel != ""
}

// fetch brings a receipt's parcel here. The error is lost if the parcel is nowhere.
func (c *Coordinator) fetch(ctx context.Context, made call, done receipt) error {
	err := persist(ctx, func() error { return c.Repo.Collect(ctx, c.Remote, c.Scope, made.Order.out()) })
	if err == nil {
		return nil
	}
	// An earlier process may have collected and discarded it.
	if here, _ := c.Repo.Resolve(ctx, done.Parcel); here != "" {
		return nil
	}
	if names, err := c.Repo.Sent(ctx, c.Remote, c.Scope); err == nil && !slices.Contains(names, made.Order.out()) {
		return lost{errors.New("its result is not on the remote")}
	}
	return fmt.Errorf("fetch the result of the worker %s: %w", made.Worker, err)
}

// collect returns a receipt's reply, and takes its logs. Its errors are those of fetch.
func (c *Coordinator) collect(ctx context.Context, made call, done receipt, isTurn bool) (reply, error) {
	if err := c.fetch(ctx, made, done); err != nil {
		return reply{}, err
	}
	flag := os.O_TRUNC
	if isTurn { // a transcript holds every try
		flag = os.O_APPEND
	}
	return unwrap[reply](ctx, c.Repo, done.Parcel, c.LogDir, flag)
}

// discard has parcels deleted on the remote, many at a time.
func (c *Coordinator) discard(names ...string) {
	const batch = 64
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.litter = append(c.litter, names...); len(c.litter) >= batch {
		full := c.litter
		c.litter = nil
		c.background.Go(func() { c.sweep(full) })
	}
}

func (c *Coordinator) sweep(names []string) {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	_ = c.Repo.Discard(ctx, c.Remote, c.Scope, names) // Dismiss finds what is left
}

// persist outlasts a minute without the git remote.
func persist(ctx context.Context, do func() error) error {
	for wait := time.Second; ; wait *= 2 {
		if err := do(); git.TroubleOf(err) != git.NoConnection || wait > 32*time.Second || !pause(ctx, wait) {
			return err
		}
	}
}

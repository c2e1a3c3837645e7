package fleet

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/turn"
)

// maxLosses bounds how often one piece of work may be lost to its worker.
const maxLosses = 5

// call is one try at a piece of work. It is noted on disk before it is sent, so
// that a process which is killed leaves it to the next.
type call struct {
	Order  order
	Worker string
	// Lapses counts its activities that timed out.
	Lapses int
}

// lost means that a call will have no result, and another may be made.
type lost struct{ error }

func (l lost) Unwrap() error { return l.error }

func newID() string { return strings.ToLower(rand.Text()[:16]) }

func readCall(note string) (c call, ok bool) {
	data, err := os.ReadFile(note)
	return c, err == nil && json.Unmarshal(data, &c) == nil
}

func (c call) write(note string) error {
	if err := os.MkdirAll(filepath.Dir(note), 0o700); err != nil {
		return err
	}
	file, err := os.Create(note)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(c), file.Sync(), file.Close())
}

// identity is the same for the same work in any process.
func (r request) identity() string {
	if r.Turn != nil {
		return text.Digest(r.Turn.Step, r.Turn.Commit)
	}
	all, _ := json.Marshal(r.Check) // plain data
	return text.Digest(string(all))
}

func (r request) need() need {
	if r.Turn == nil {
		return need{}
	}
	n := need{agent: r.Turn.Agent, holder: r.Turn.Holder, home: r.Turn.Earlier.Conversation.Worker}
	if r.Turn.Conversation.ID != "" {
		n.home = cmp.Or(n.home, r.Turn.Conversation.Worker)
	}
	return n
}

// carry has the work done, by one worker after another if need be. hear, if set,
// learns how far a turn has come, and may change the request for the next try.
// When ctx ends the work is stopped, and the reply tells how far it came.
func (c *Coordinator) carry(ctx context.Context, p packing[request], hear func(beat)) (reply, error) {
	note := filepath.Join(c.CallDir, p.document.identity())
	for losses := 1; ; losses++ {
		got, worker, err := c.try(ctx, p, note, hear)
		if _, ok := errors.AsType[lost](err); !ok {
			return got, err
		}
		if err = cmp.Or(ctx.Err(), fmt.Errorf("the worker %s is given up on (%s)", worker, text.Line(err.Error(), 300))); ctx.Err() != nil || losses == maxLosses {
			return got, err
		}
		c.roster.doubt(worker)
		c.Warn(p.document.step(), err.Error()+"; starting again")
	}
}

func (c *Coordinator) try(ctx context.Context, p packing[request], note string, hear func(beat)) (got reply, worker string, err error) {
	n := p.document.need()
	made, attached := readCall(note)
	c.mu.Lock()
	attached = attached && !c.answered[note]
	delete(c.answered, note)
	c.mu.Unlock()
	if attached {
		c.roster.resume(made.Worker, n)
	} else if made.Worker, err = c.roster.take(ctx, n); err != nil {
		return got, "", err
	}
	giveBack := sync.OnceFunc(func() { c.roster.giveBack(made.Worker, n) })
	defer giveBack()
	if !attached {
		if made.Order, err = c.send(ctx, p); err != nil {
			return got, "", err
		}
		if err := made.write(note); err != nil {
			return got, "", err
		}
	}
	if hear != nil && made.Worker != n.home {
		hear(beat{Progress: turn.Progress{Conversation: turn.Conversation{Worker: made.Worker}}})
	}

	done, err := c.await(ctx, made, hear)
	for c.worthAttaching(err) {
		made.Lapses++
		if err := made.write(note); err != nil {
			return got, "", err
		}
		done, err = c.await(ctx, made, hear)
	}
	if ctx.Err() != nil && err != nil {
		if done, err = c.recall(context.WithoutCancel(ctx), made); err != nil {
			return got, "", ctx.Err() // the note stays: the worker may still be at it
		}
	}
	giveBack()
	if done.Parcel != "" {
		// The turn is paid for, so a signal must not lose it now.
		if got, err = c.collect(context.WithoutCancel(ctx), made, done, p.document.Turn != nil); err != nil {
			return got, "", err
		}
	}
	if err == nil && (got.Stopped || done.Parcel == "") {
		err = lost{errors.New("its work was cancelled")}
	}
	c.discard(made.Order.in(), made.Order.out())
	if err != nil || got.Turn.Failure != nil || p.document.Turn == nil {
		return got, made.Worker, cmp.Or(err, os.RemoveAll(note))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.answered[note] = true // until the caller has stored the result, a resumed run must find it
	return got, made.Worker, nil
}

func (c *Coordinator) send(ctx context.Context, p packing[request]) (o order, err error) {
	o = order{Scope: c.Scope, Call: newID()}
	if o.Parcel, err = p.wrap(ctx, c.Repo, o.Scope, o.in()); err != nil {
		return o, err
	}
	return o, persist(ctx, func() error { return c.Repo.Send(ctx, c.Remote, o.Scope, o.in(), o.Parcel) })
}

func (c *Coordinator) collect(ctx context.Context, made call, done receipt, isTurn bool) (reply, error) {
	if err := persist(ctx, func() error { return c.Repo.Collect(ctx, c.Remote, c.Scope, made.Order.out()) }); err != nil {
		// A killed process may have collected and discarded it.
		if here, _ := c.Repo.Resolve(ctx, done.Parcel); here == "" {
			return reply{}, fmt.Errorf("fetch the result of the worker %s: %w", made.Worker, err)
		}
	}
	flag := os.O_TRUNC
	if isTurn { // a transcript holds every try
		flag = os.O_APPEND
	}
	return unwrap[reply](ctx, c.Repo, done.Parcel, c.LogDir, flag)
}

// persist outlasts a minute without the git remote.
func persist(ctx context.Context, do func() error) error {
	for wait := time.Second; ; wait *= 2 {
		if err := do(); git.TroubleOf(err) != git.NoConnection || wait > 32*time.Second || !pause(ctx, wait) {
			return err
		}
	}
}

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
	// Step and Commit are those of its turn. They are empty for a check.
	Step, Commit string
	// Lapses counts its activities that timed out.
	Lapses int
}

// lost means that a call will have no result, and another may be made.
type lost struct{ error }

func (l lost) Unwrap() error { return l.error }

// errStopped is why a call is lost that was recalled, which is no fault of its worker's.
var errStopped = errors.New("its work was cancelled")

func newID() string { return strings.ToLower(rand.Text()[:16]) }

func readCall(note string) (c call, ok bool) {
	data, err := os.ReadFile(note)
	return c, err == nil && json.Unmarshal(data, &c) == nil
}

func (c call) write(note string) error {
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
	var shunned []string
	for losses := 1; ; losses++ {
		n := p.document.need()
		n.shunned = shunned
		got, worker, err := c.try(ctx, p, n, hear)
		if _, ok := errors.AsType[lost](err); !ok {
			return got, err
		}
		failure := fmt.Errorf("the worker %s is given up on (%s)", worker, text.Line(err.Error(), 300))
		if ctx.Err() != nil || losses == maxLosses {
			return got, cmp.Or(ctx.Err(), failure)
		}
		if !errors.Is(err, errStopped) {
			shunned = append(shunned, worker)
			c.roster.doubt(worker)
			c.Warn(p.document.step(), failure.Error()+"; starting again")
		}
	}
}

// try makes one call, or attaches to the one that an earlier process has noted.
func (c *Coordinator) try(ctx context.Context, p packing[request], n need, hear func(beat)) (got reply, worker string, err error) {
	req, note := p.document.Turn, filepath.Join(c.CallDir, p.document.identity())
	made, attached := readCall(note)
	c.mu.Lock()
	attached = attached && c.answered[note] == answer{}
	delete(c.answered, note)
	c.mu.Unlock()
	if attached {
		c.roster.resume(made.Worker, n)
	} else {
		made = call{}
		if req != nil {
			made.Step, made.Commit = req.Step, req.Commit
		}
		if made.Worker, err = c.roster.take(ctx, n); err != nil {
			return got, "", err
		}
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
	if req != nil && req.Earlier.Conversation.Worker == made.Worker {
		hear(beat{Progress: req.Earlier})
	} else if req != nil {
		hear(beat{Progress: turn.Progress{Conversation: turn.Conversation{Worker: made.Worker}}})
	}

	done, err := c.follow(ctx, made, note, hear)
	if giveBack(); err == nil { // the turn is paid for, so a signal must not lose it now
		got, err = c.collect(context.WithoutCancel(ctx), made, done, req != nil)
	}
	if got.Stopped {
		err = cmp.Or[error](c.keep(context.WithoutCancel(ctx), p.document.step(), got.Edits), lost{errStopped})
	}
	if _, over := errors.AsType[lost](err); err != nil && !over {
		return got, "", err // the note stays: the call may yet have a result
	}
	c.discard(made.Order.in(), made.Order.out())
	if err != nil || got.Turn.Failure != nil || req == nil {
		return got, made.Worker, cmp.Or(err, os.RemoveAll(note)) // the call is over, lost or not
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.answered[note] = answer{req.Step, req.Commit} // until the caller has stored the result, a resumed run must find it
	return got, made.Worker, nil
}

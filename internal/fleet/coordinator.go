package fleet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/turn"
)

// Options is what a Coordinator works with.
type Options struct {
	Address     string // of Temporal
	Remote, URL string // the git remote's name here, and its address
	Run         string
	// Scope is the run's name among those of all clones that use the remote.
	Scope    string
	Repo     *git.Repo
	Verdicts turn.Verdicts
	LogDir   string
	// CallDir holds a note on each call in flight, for a later process.
	CallDir string
	// Stored reports whether a later process will find the outcome of a turn in the journal.
	Stored func(step, commit string) bool
	// Warn is told of what went wrong and was got round, and of edits that are kept.
	Warn func(step, line string)
}

// Coordinator has workers carry out one run's turns and checks, as a turn.Local
// would. It is safe for concurrent use.
type Coordinator struct {
	Options
	client     client.Client
	roster     *roster
	outage     atomic.Pointer[string] // why Temporal did not answer the last time
	lastOutage atomic.Int64           // when it last did not, in Unix seconds

	stop       context.CancelFunc
	background sync.WaitGroup

	mu       sync.Mutex
	answered map[string]answer // by note
	litter   []string          // parcels that the remote need not keep
}

// answer is a turn whose result has been handed on.
type answer struct{ step, commit string }

// Connect returns a Coordinator, which must be closed. A server that does not
// answer is no error, but an Obstacle.
func Connect(ctx context.Context, o Options) (*Coordinator, error) {
	temporal, err := dial(o.Address, "")
	if err != nil {
		return nil, err
	}
	c := newCoordinator(o, temporal)
	c.refresh(ctx)
	ctx, c.stop = context.WithCancel(context.WithoutCancel(ctx))
	c.background.Go(func() {
		for pause(ctx, beatEvery) {
			c.refresh(ctx)
		}
	})
	return c, nil
}

func newCoordinator(o Options, temporal client.Client) *Coordinator {
	return &Coordinator{Options: o, client: temporal, roster: newRoster(), answered: map[string]answer{}, stop: func() {}}
}

func (c *Coordinator) refresh(ctx context.Context) {
	offers, err := present(ctx, c.client, queuePrefix(c.URL), c.roster.known)
	if err != nil {
		outage := fmt.Sprintf("Temporal at %s does not answer (%s). %s", c.Address, text.Line(err.Error(), 300), Remedy)
		if c.lastOutage.Store(time.Now().Unix()); c.outage.Load() == nil { // the first words, so that the run's standing stays the same
			c.outage.Store(&outage)
		}
		return
	}
	c.outage.Store(nil)
	c.roster.update(offers)
}

// Jobs returns how many turns the workers can take at once.
func (c *Coordinator) Jobs() int { return c.roster.jobs() }

// Obstacle says why no work can go on, with the remedy, or nothing.
func (c *Coordinator) Obstacle() string {
	if outage := c.outage.Load(); outage != nil && c.roster.needed() {
		return *outage
	}
	agent, found := c.roster.unserved()
	if !found {
		return ""
	}
	if agent != "" {
		agent = " with the agent " + agent
	}
	return fmt.Sprintf("no worker serves %s%s; start one with `tewake worker --temporal %s --remote URL`", Repository(c.URL), agent, c.Address)
}

// Release frees holder's workspaces. A worker that does not hear of it frees them
// when the run ends, or when it starts again.
func (c *Coordinator) Release(holder string) error {
	if c.outage.Load() != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	var all sync.WaitGroup
	for _, name := range c.roster.evict(holder) {
		all.Go(func() {
			options := c.activity(newID(), name)
			if handle, err := c.client.ExecuteActivity(ctx, options, releaseActivity, release{c.Scope, holder}); err == nil {
				_ = handle.Get(ctx, nil)
			}
		})
	}
	all.Wait()
	return nil
}

// Close clears up after the calls that have ended. None may be under way. A result
// that a signal kept out of the journal is left for the next process.
func (c *Coordinator) Close() error {
	c.stop()
	c.background.Wait()
	c.client.Close()
	c.sweep(c.litter)
	err := c.Repo.Unpin(context.Background(), c.Scope)
	for note, a := range c.answered {
		if c.Stored(a.step, a.commit) {
			err = errors.Join(err, os.RemoveAll(note))
		}
	}
	return err
}

// Recall stops the calls that a killed process left, and keeps the edits of their turns.
// Their results and workspaces stay, for a run that may go on.
func (c *Coordinator) Recall(ctx context.Context) error {
	notes, _ := os.ReadDir(c.CallDir) // there may be none
	var recalls sync.WaitGroup
	failures := make([]error, len(notes))
	for i, entry := range notes {
		note := filepath.Join(c.CallDir, entry.Name())
		if left, ok := readCall(note); ok && c.answered[note] == (answer{}) {
			recalls.Go(func() {
				done, err := c.recall(ctx, left)
				if err != nil {
					err = fmt.Errorf("stop the run's work on the worker %s: %w", left.Worker, err)
				}
				if keeping := c.keepEditsOf(ctx, left, done); keeping != nil {
					err = errors.Join(err, fmt.Errorf("%w: %w", errNotKept, keeping))
				}
				failures[i] = err
			})
		}
	}
	recalls.Wait()
	return errors.Join(failures...)
}

// Dismiss is Recall for a run that has ended. It also frees the run's workspaces, and
// deletes its refs on the remote. After an error CallDir stays, and it can be done again.
func (c *Coordinator) Dismiss(ctx context.Context) error {
	unstopped := c.Recall(ctx)
	if errors.Is(unstopped, errNotKept) {
		return unstopped
	}
	_ = c.Release("") // which never fails
	names, err := c.Repo.Sent(ctx, c.Remote, c.Scope)
	if c.litter = nil; err == nil {
		err = c.Repo.Discard(ctx, c.Remote, c.Scope, names)
	}
	if err != nil {
		err = fmt.Errorf("delete refs/tewake/%s/ on %s: %w", c.Scope, c.Remote, err)
	}
	if err = errors.Join(unstopped, err); err != nil {
		return err
	}
	return os.RemoveAll(c.CallDir)
}

package fleet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/turn"
)

// Options is what a Coordinator works with.
type Options struct {
	Address     string // of Temporal
	Remote, URL string // the git remote's name here, and its address
	Run         string
	// Scope is the run's name among those of all clones that use the remote.
	Scope  string
	Repo   *git.Repo
	Passes turn.Passes
	LogDir string
	// CallDir holds a note on each call in flight, for a later process.
	CallDir string
	// Warn is told of what went wrong and was got round.
	Warn func(step, line string)
}

// Coordinator has workers carry out one run's turns and checks, as a turn.Local
// would. It is safe for concurrent use.
type Coordinator struct {
	Options
	client client.Client
	roster *roster
	outage atomic.Pointer[string] // why Temporal did not answer the last time

	stop       context.CancelFunc
	background sync.WaitGroup

	mu       sync.Mutex
	answered map[string]bool // the notes of calls whose results have been handed on
	litter   []string        // parcels that the remote need not keep
}

// Connect returns a Coordinator, which must be closed. A server that does not
// answer is no error, but an Obstacle.
func Connect(ctx context.Context, o Options) (*Coordinator, error) {
	temporal, err := dial(o.Address, "")
	if err != nil {
		return nil, err
	}
	c := &Coordinator{Options: o, client: temporal, roster: newRoster(), answered: map[string]bool{}}
	c.refresh(ctx)
	ctx, c.stop = context.WithCancel(context.WithoutCancel(ctx))
	c.background.Go(func() {
		for pause(ctx, beatEvery) {
			c.refresh(ctx)
		}
	})
	return c, nil
}

func (c *Coordinator) refresh(ctx context.Context) {
	offers, err := present(ctx, c.client, queuePrefix(c.URL), c.roster.known)
	if err != nil {
		outage := fmt.Sprintf("Temporal at %s does not answer (%s)", c.Address, text.Line(err.Error(), 200))
		if c.outage.Load() == nil { // the first words, so that the run's standing stays the same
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
	if outage := c.outage.Load(); outage != nil {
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

// Turn is turn.Local's, on a worker.
func (c *Coordinator) Turn(ctx context.Context, req turn.Request, save func(turn.Progress)) (turn.Result, error) {
	p := packing[request]{files: map[string]string{}, commits: []string{req.Commit}}
	req.Files = slices.Clone(req.Files)
	for i, f := range req.Files {
		if req.Files[i].Copy = ""; f.Diff != nil {
			p.commits = append(p.commits, f.Diff.From, f.Diff.To)
		} else if _, err := os.Stat(f.Copy); err == nil {
			req.Files[i].Copy = strconv.Itoa(i)
			p.files[req.Files[i].Copy] = f.Copy
		}
	}
	p.document = request{Run: c.Run, Turn: &req}

	doing := turn.DoingFile(c.LogDir, req.Step)
	defer os.Remove(doing) //nolint:errcheck // there may be none
	got, err := c.carry(ctx, p, func(b beat) {
		req.Earlier = b.Progress
		save(b.Progress)
		if os.MkdirAll(filepath.Dir(doing), 0o700) == nil {
			_ = os.WriteFile(doing, []byte(b.Doing), 0o600) // only for views
		}
	})
	if got.Turn.Commit != "" && got.Turn.Commit != req.Commit && err == nil {
		err = c.Repo.Pin(context.WithoutCancel(ctx), c.Run, got.Turn.Commit)
	}
	if got.Progress.Workspace != "" && (err != nil || got.Turn.Failure != nil) {
		save(got.Progress)
	}
	got.Turn.Warnings = c.relocate(got, got.Turn.Warnings)
	return got.Turn, err
}

// Check is turn.Local's, on a worker. Passes are remembered here, so that they
// hold whichever worker has the next request.
func (c *Coordinator) Check(ctx context.Context, req turn.CheckRequest) (res turn.CheckResult, err error) {
	tree, err := c.Repo.Tree(ctx, req.Commit)
	if err != nil {
		return res, err
	}
	all, fingerprints, results := req.Checks, map[string]string{}, map[string]check.Result{}
	req.Checks = nil
	for _, spec := range all {
		fingerprints[spec.Name] = text.Digest(slices.Concat([]string{"fleet", tree, spec.Dir, spec.Run, spec.Runner}, req.Preparation.Setup, req.Preparation.Copy)...)
		pass := journal.Pass{State: check.Unconfigured}
		if spec.Run != "" {
			if pass, err = c.Passes.Recall(fingerprints[spec.Name]); err != nil {
				return res, err
			}
		}
		if results[spec.Name] = (check.Result{Name: spec.Name, Command: spec.Run, State: pass.State}); pass.State == "" {
			req.Checks = append(req.Checks, spec)
		}
	}
	if len(req.Checks) > 0 {
		got, err := c.carry(ctx, packing[request]{document: request{Run: c.Run, Check: &req}, commits: []string{req.Commit}}, nil)
		if err != nil {
			return res, err
		}
		res.Warnings = c.relocate(got, got.Check.Warnings)
		for _, result := range got.Check.Report {
			result.Log = c.ownLog(got, result.Log)
			if _, asked := results[result.Name]; !asked { // the set-up's failure
				res.Report = append(res.Report, result)
			}
			results[result.Name] = result
		}
	}
	for _, spec := range all {
		result := results[spec.Name]
		if result.State == "" {
			return res, fmt.Errorf("a worker gave no result for the check %s", spec.Name)
		}
		if res.Report = append(res.Report, result); result.Log != "" && result.State != check.Failed && result.State != check.Tolerated {
			err = errors.Join(err, c.Passes.Remember(journal.Pass{Fingerprint: fingerprints[spec.Name], State: result.State}))
		}
	}
	return res, err
}

// ownLog returns this machine's copy of a worker's log. It is later read for an
// agent, so no other file may be named.
func (c *Coordinator) ownLog(got reply, log string) string {
	if name, ok := strings.CutPrefix(log, got.LogDir+"/"); ok && filepath.IsLocal(name) {
		return filepath.Join(c.LogDir, name)
	}
	return ""
}

func (c *Coordinator) relocate(got reply, lines []string) []string {
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(line, got.LogDir, c.LogDir)
	}
	return lines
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

// Close clears up after the calls that have ended, whose outcomes the caller has
// stored. None may be under way.
func (c *Coordinator) Close() error {
	c.stop()
	c.background.Wait()
	c.client.Close()
	c.sweep(c.litter)
	err := c.Repo.Unpin(context.Background(), c.Scope)
	for note := range c.answered {
		err = errors.Join(err, os.RemoveAll(note))
	}
	return err
}

// Dismiss is for a run that has ended. It stops the calls that a killed process
// left, frees the run's workspaces, and deletes its refs on the remote.
func (c *Coordinator) Dismiss(ctx context.Context) error {
	notes, _ := filepath.Glob(filepath.Join(c.CallDir, "*")) // the pattern is sound
	failures := make([]error, len(notes))
	var all sync.WaitGroup
	for i, note := range notes {
		if left, ok := readCall(note); ok && !c.answered[note] {
			all.Go(func() { _, failures[i] = c.recall(ctx, left) })
		}
	}
	all.Wait()
	if err := errors.Join(failures...); err != nil {
		return fmt.Errorf("stop the run's work on its workers: %w", err)
	}
	_ = c.Release("") // which never fails
	names, err := c.Repo.Sent(ctx, c.Remote, c.Scope)
	if c.litter = nil; err == nil {
		err = c.Repo.Discard(ctx, c.Remote, c.Scope, names)
	}
	if err != nil {
		return fmt.Errorf("delete refs/tewake/%s/ on %s: %w", c.Scope, c.Remote, err)
	}
	return os.RemoveAll(c.CallDir)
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

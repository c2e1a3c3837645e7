package fleet

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/slug"
	"github.com/tewake/tewake/internal/turn"
	"github.com/tewake/tewake/internal/workspace"
)

// origin is the remote's name in a worker's clone.
const origin = "origin"

// shop is a worker's clone of one remote, with its workspaces.
type shop struct {
	*Worker
	dir    string
	lock   *flock.Flock
	repo   *git.Repo
	procs  *proc.Owner
	pool   *workspace.Pool
	leases *leases
	// fetching is held while the clone gets submodules, and guards unfetchable.
	fetching    sync.Mutex
	unfetchable string // the last run and submodules for which that failed

	runsMu sync.Mutex
	runs   map[string]*turn.Local // by scope
	// errands holds finished ones too, until their run ends, so that none is done twice.
	errands map[order]*errand
}

// openShop takes the first folder for url that no other worker on this machine has.
func (w *Worker) openShop(ctx context.Context, url string) (_ *shop, err error) {
	w.Masker.Add(secretOf(url)) // git may name it, and so may an agent
	s := &shop{Worker: w, leases: newLeases(), runs: map[string]*turn.Local{}, errands: map[order]*errand{}}
	name := slug.Segment(path.Base(Repository(url))) + "-" + path.Base(queuePrefix(url))[:8]
	for n, free := 1, false; !free; n++ {
		s.dir = filepath.Join(w.Dir, fmt.Sprintf("%s-%d", name, n))
		if err := os.MkdirAll(s.dir, 0o700); err != nil {
			return nil, err
		}
		s.lock = flock.New(filepath.Join(s.dir, "lock"))
		if free, err = s.lock.TryLock(); err != nil {
			return nil, err
		}
	}
	s.procs = proc.NewOwner(filepath.Join(s.dir, "marks"))
	if err := errors.Join(s.procs.Reap(), os.RemoveAll(s.scratch(""))); err != nil { // after a worker that was killed
		return nil, err
	}
	if s.repo, err = git.Mirror(ctx, url, filepath.Join(s.dir, "clone")); err == nil {
		err = s.repo.RequirePush(ctx, origin)
	}
	if err != nil {
		return nil, fault.New("--remote %s: %s", Repository(url), w.Masker.String(err.Error())).Remedy("Give an address that git can fetch from and push to here, with no prompt.")
	}
	s.pool = workspace.NewPool(s.repo, filepath.Join(filepath.Dir(s.repo.Root), "workspaces"), s.leases)
	s.pool.Masker = w.Masker
	return s, s.repo.RequireVersion(ctx)
}

// scratch returns the folder for a run's logs and inputs, until they have been sent or used.
func (s *shop) scratch(scope string) string { return filepath.Join(s.dir, "runs", scope) }

func (s *shop) local(scope, run string) *turn.Local {
	s.runsMu.Lock()
	defer s.runsMu.Unlock()
	if s.runs[scope] == nil {
		s.runs[scope] = turn.NewLocal(turn.Options{
			Run: scope, Shown: run, Worker: s.offer.Name, Repo: s.repo, Pool: s.pool, Agents: s.Agents, Procs: s.procs,
			Verdicts: &memory{verdicts: map[string]journal.Verdict{}},
			Masker:   s.Masker, LogDir: filepath.Join(s.scratch(scope), "logs"), CheckJobs: s.CheckJobs, Withheld: s.Withheld, Sandbox: s.Sandbox,
		})
	}
	return s.runs[scope]
}

// release is the activity that frees a holder's workspace, or all of a run.
func (s *shop) release(ctx context.Context, r release) error {
	if r.Holder != "" {
		_, leave := s.leases.occupy(ctx, r.Scope, r.Holder)
		defer leave()
		return s.pool.Release(r.Scope, r.Holder)
	}
	s.runsMu.Lock()
	local := s.runs[r.Scope]
	delete(s.runs, r.Scope)
	maps.DeleteFunc(s.errands, func(o order, e *errand) bool {
		if o.Scope == r.Scope {
			e.stop(errOrphaned) // it may not have come to its workspace yet
		}
		return o.Scope == r.Scope
	})
	s.runsMu.Unlock()
	if local == nil {
		return nil
	}
	s.leases.clear(r.Scope)
	err := local.Close()
	for _, holder := range s.leases.holders(r.Scope) {
		err = errors.Join(err, s.pool.Release(r.Scope, holder))
	}
	return errors.Join(err, s.repo.Unpin(ctx, r.Scope), os.RemoveAll(s.scratch(r.Scope)))
}

func (s *shop) close() {
	for _, local := range s.runs {
		_ = local.Close() // the process is ending
	}
	_ = s.lock.Close()
}

// logsOf returns the files that a step has written, by their names within dir.
func logsOf(dir, step string) map[string]string {
	logs := map[string]string{}
	entries, _ := os.ReadDir(filepath.Join(dir, path.Dir(step))) // it may have written none
	for _, e := range entries {
		if name := path.Join(path.Dir(step), e.Name()); !e.IsDir() && strings.HasPrefix(name, step+".") {
			logs[name] = filepath.Join(dir, name)
		}
	}
	return logs
}

// memory is a run's turn.Verdicts on one worker.
type memory struct {
	mu       sync.Mutex
	verdicts map[string]journal.Verdict
}

func (m *memory) Recall(fingerprint string) (journal.Verdict, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.verdicts[fingerprint], nil
}

func (m *memory) Remember(verdict journal.Verdict) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.verdicts[verdict.Fingerprint] = verdict
	return nil
}

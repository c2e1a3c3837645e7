package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/turn"
)

// work carries out one call. If ctx ends for errRecalled, the reply tells how far it came.
func (s *shop) work(ctx context.Context, o order, pulse *pulse) (receipt, error) {
	if err := persist(ctx, func() error { return s.repo.Collect(ctx, origin, o.Scope, o.in()) }); err != nil {
		return receipt{}, err
	}
	inputs := filepath.Join(s.scratch(o.Scope), "inputs", o.Call)
	defer os.RemoveAll(inputs) //nolint:errcheck // the run's folder goes in the end
	req, err := unwrap[request](ctx, s.repo, o.Parcel, inputs, os.O_TRUNC)
	if err != nil {
		return receipt{}, err
	}
	if req.Turn == nil && req.Check == nil || !filepath.IsLocal(req.step()) {
		return receipt{}, errors.New("the parcel holds no work")
	}

	holder, slots := req.step(), s.checks
	if req.Turn != nil {
		holder, slots = req.Turn.Holder, s.turns
	}
	working, leave := s.leases.occupy(ctx, o.Scope, holder)
	defer leave()
	local := s.local(o.Scope, req.Run)
	p := packing[reply]{document: reply{LogDir: local.LogDir}}
	err = within(working, slots, func() error {
		s.say(journal.Info, req.step(), "started, for %s", req.Run)
		complete, err := s.fetchSubmodules(working, o.Scope, req.commit())
		if err != nil {
			return err
		}
		if req.Check != nil {
			p.document.Portable = complete && len(req.Check.Preparation.Copy) == 0
			p.document.Check, err = local.Check(working, *req.Check)
			return err
		}
		p.document.Turn, err = s.turn(working, local, *req.Turn, inputs, pulse)
		return err
	})
	p.files, p.document.Progress = logsOf(local.LogDir, req.step()), pulse.progress()
	defer func() {
		for _, log := range p.files {
			_ = os.Remove(log) // as above
		}
	}()
	// Only a coordinator that has asked for the stop still listens.
	if p.document.Stopped = err != nil; err != nil && !errors.Is(context.Cause(ctx), errRecalled) {
		return receipt{}, err
	}
	if p.document.Stopped && req.Turn != nil {
		p.document.Edits = s.editsOf(context.WithoutCancel(ctx), local, req, p.document.Progress.Workspace)
	}
	if commit := cmp.Or(p.document.Edits, p.document.Turn.Commit); commit != "" {
		p.commits = []string{commit}
	}
	done, err := s.answer(ctx, o, p)
	if err == nil {
		s.say(journal.Info, req.step(), "ended")
	}
	return done, err
}

// editsOf returns a commit with what a stopped turn has written in its workspace, or "".
// The workspace is freed if the run is cancelled, and the worker cannot tell whether it is.
func (s *shop) editsOf(ctx context.Context, local *turn.Local, req request, workspace string) string {
	if workspace == "" {
		return ""
	}
	ws := s.pool.Open(workspace)
	snap, err := ws.Snapshot(ctx, req.Run+" "+req.step()+", when stopped")
	var putBack []string
	if err == nil {
		snap, putBack, err = local.WithoutCredentials(ctx, ws, req.commit(), snap)
	}
	if err != nil {
		s.say(journal.Bad, req.step(), "its edits cannot be kept: %s", s.Masker.String(err.Error()))
		return ""
	}
	if len(putBack) > 0 {
		s.say(journal.Warn, req.step(), "these edits hold a credential, and are not sent: %s", s.Masker.String(text.Some(putBack)))
	}
	if len(snap.Changes) == 0 {
		return ""
	}
	return snap.Commit
}

// fetchSubmodules reports whether the clone has all of commit's. Those that it
// cannot get stay empty, as on the user's machine, and the checks say so.
func (s *shop) fetchSubmodules(ctx context.Context, scope, commit string) (complete bool, err error) {
	s.fetching.Lock()
	defer s.fetching.Unlock()
	absent, err := s.repo.AbsentSubmodules(ctx, commit)
	if err != nil || len(absent) == 0 || s.unfetchable == fmt.Sprint(scope, absent) {
		return len(absent) == 0, err
	}
	if err := s.repo.FetchSubmodules(ctx, commit); err != nil && ctx.Err() == nil {
		s.say(journal.Warn, "", "%s", s.Masker.String(err.Error()))
	}
	if absent, err = s.repo.AbsentSubmodules(ctx, commit); len(absent) > 0 {
		s.unfetchable = fmt.Sprint(scope, absent)
	}
	return len(absent) == 0, err
}

func within(ctx context.Context, slots *semaphore.Weighted, do func() error) error {
	if err := slots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer slots.Release(1)
	return do()
}

func (s *shop) turn(ctx context.Context, local *turn.Local, req turn.Request, inputs string, pulse *pulse) (turn.Result, error) {
	player := s.Agents[req.Agent]
	if player == nil {
		return turn.Result{}, fmt.Errorf("it does not serve the agent %q", req.Agent)
	}
	for i, f := range req.Files {
		if req.Files[i].Name = filepath.Base(f.Name); f.Copy != "" {
			req.Files[i].Copy = filepath.Join(inputs, filepath.Base(f.Copy))
		}
	}
	doing := func() string { return turn.LastDeed(turn.LogFile(local.LogDir, req.Step), player) }
	return local.Turn(ctx, req, func(p turn.Progress) { pulse.set(p, doing) })
}

func (s *shop) answer(ctx context.Context, o order, p packing[reply]) (done receipt, err error) {
	ctx = context.WithoutCancel(ctx)
	if done.Parcel, err = p.wrap(ctx, s.repo, o.Scope, o.out()); err != nil {
		return done, err
	}
	return done, persist(ctx, func() error { return s.repo.Send(ctx, origin, o.Scope, o.out(), done.Parcel) })
}

// pulse is how far a call has come.
type pulse struct {
	mu    sync.Mutex
	last  turn.Progress
	doing func() string
}

func (p *pulse) beat() beat {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.doing == nil {
		return beat{}
	}
	return beat{p.last, p.doing()}
}

func (p *pulse) set(progress turn.Progress, doing func() string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.last, p.doing = progress, doing
}

func (p *pulse) progress() turn.Progress {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.last
}

package engine

import (
	"context"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/glob"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/turn"
)

// Checks says which of the project's checks to run, and on what.
type Checks struct {
	Commit string
	// Since, if set, leaves out the checks whose paths are the same there.
	Since string
	// Landing adds the checks that are kept for the merge queue and verify.
	Landing bool
	// Suite, if set to SuiteDigest, makes a stored report hold only while the
	// checks are the same.
	Suite string
}

// Check runs the project's checks on a commit, in a workspace in which no agent
// works. One that fails is run once more, alone.
func (s *Scope) Check(c Checks) check.Report {
	id := journal.Step{Key: s.stepKey("check"), Input: c.Commit + c.Suite, Kind: journal.CheckStep}
	return step(s, id, func(p *pending) check.Report {
		s.announce(p)
		report, err := s.x.check(s.ctx, id.Key, c, true)
		s.must(err)
		return report
	})
}

// Tolerate stops the named checks from holding anything back, for the rest of
// this stage. It is not a step, so a resumed run must come to it again before
// the checks that it is meant for.
func (s *Scope) Tolerate(names []string) {
	s.x.change(func() { s.x.tolerated = names })
}

func (x *execution) tolerating() []string {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.tolerated
}

// checkLanding is the merge queue's check.
func (x *execution) checkLanding(ctx context.Context, commit string, retry bool) (check.Report, error) {
	head, err := x.queue.Head(ctx)
	if err != nil {
		return nil, err
	}
	return x.check(ctx, "merge-queue/"+git.Short(commit), Checks{Commit: commit, Since: head, Landing: true}, retry)
}

func (x *execution) check(ctx context.Context, key string, c Checks, retry bool) (check.Report, error) {
	suite, err := x.suite(ctx, c.Since, c.Commit)
	if err != nil {
		return nil, err
	}
	due, err := x.due(ctx, suite.Checks, c)
	if err != nil {
		return nil, err
	}
	res, err := x.Executor.Check(ctx, turn.CheckRequest{
		Step: key, Commit: c.Commit, Checks: due, Preparation: x.preparation(suite),
		Timeout: time.Duration(x.Config.Timeouts.Check), Retry: retry, Tolerate: x.tolerating(),
	})
	if err != nil {
		return nil, err
	}
	x.warn(key, res.Warnings)
	x.showChecks(key, res.Report)
	return res.Report, nil
}

func (x *execution) due(ctx context.Context, all []check.Spec, c Checks) ([]check.Spec, error) {
	var changed []string
	narrowed := func(spec check.Spec) bool { return c.Since != "" && len(spec.Paths) > 0 }
	if slices.ContainsFunc(all, narrowed) {
		changes, err := x.Repo.Changes(ctx, c.Since, c.Commit)
		if err != nil {
			return nil, err
		}
		changed = git.Paths(changes)
	}
	return slices.DeleteFunc(slices.Clone(all), func(spec check.Spec) bool {
		untouched := narrowed(spec) && !slices.ContainsFunc(changed, func(path string) bool { return glob.Match(spec.Paths, path) })
		return untouched || spec.AtLanding && !c.Landing
	}), nil
}

func (x *execution) showChecks(key string, report check.Report) {
	switch {
	case !report.Green():
		x.show(key, journal.Bad, report.String())
	case slices.ContainsFunc(report, func(c check.Result) bool { return c.State != check.Passed }):
		x.show(key, journal.Warn, report.String())
	case len(report) > 0:
		x.show(key, journal.Good, report.String())
	}
}

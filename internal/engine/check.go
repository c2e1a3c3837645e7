package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/glob"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/turn"
)

// Checks says which of the project's checks to run, and on what.
type Checks struct {
	Commit string
	// Since, if set, is where the change began. It leaves out the checks whose
	// paths are the same there. Without it, the change is all of the run's work.
	Since string
	// Landing adds the checks that are kept for the merge queue and verify.
	Landing bool
	// Fresh gives the verdict of a fresh clone: nothing is remembered or reused, and
	// only single tests are tolerated, never a whole check.
	Fresh bool
	// Suite, if set to SuiteDigest, makes a stored report hold only while the
	// checks are the same.
	Suite string
}

// Check runs the project's checks on a commit, in workspaces in which no agent
// works. One that fails is run again, alone.
func (s *Scope) Check(c Checks) check.Report {
	id := journal.Step{Key: s.stepKey("check"), Input: c.Commit + c.Suite, Kind: journal.CheckStep}
	return step(s, id, func(p *pending) check.Report {
		s.announce(p)
		report, err := s.x.check(s.ctx, id.Key, c, true)
		s.must(err)
		return report
	})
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
	if x.Fleet == nil {
		if err := RequirePrograms(suite, x.Installed); err != nil {
			return nil, err
		}
	}
	req := x.checkRequest(key, c.Commit, suite)
	req.Since = cmp.Or(c.Since, x.Run.Base)
	req.Retry = retry
	req.Fresh = c.Fresh
	req.Tolerate = slices.DeleteFunc(x.tolerances(), func(t check.Tolerance) bool { return c.Fresh && len(t.Tests) == 0 })
	if req.Checks, err = x.due(ctx, suite.Checks, c); err != nil {
		return nil, err
	}
	res, err := x.Executor.Check(ctx, req)
	if err != nil {
		return nil, err
	}
	if err := x.failEmptied(ctx, req, res.Report); err != nil {
		return nil, err
	}
	x.warn(key, res.Warnings)
	x.showChecks(key, res.Report)
	return res.Report, nil
}

// checkRequest returns the request for all the checks of suite, on a commit that
// is not judged as a change.
func (x *execution) checkRequest(key, commit string, suite check.Suite) turn.CheckRequest {
	return turn.CheckRequest{
		Step: key, Commit: commit, Since: commit, Checks: suite.Checks,
		Preparation: x.preparation(suite), Timeout: time.Duration(x.Config.Timeouts.Check),
	}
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
	for _, result := range report {
		for _, denial := range result.Denied {
			x.show(key, journal.Warn, result.Name+": "+denial)
		}
		switch names := text.Some(result.FailedNames()); {
		case result.State == check.Failed && result.Reason != "":
			x.show(key, journal.Bad, result.Name+": "+result.Reason)
		case result.State == check.Failed && names != "":
			x.show(key, journal.Bad, result.Name+": these tests failed: "+names)
		case result.State == check.Passed && names != "":
			x.show(key, journal.Warn, result.Name+": its command succeeded although these tests failed: "+names)
		case result.State == check.Flaky && names != "":
			x.show(key, journal.Warn, result.Name+": these tests are flaky: "+names)
		}
	}
}

package turn

import (
	"context"
	"errors"
	"slices"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workspace"
)

// Check runs the checks that are not known to pass on the request's tree, all
// at once. A failed check is a result; an error is ctx's or a fault of this
// machine.
func (l *Local) Check(ctx context.Context, req CheckRequest) (CheckResult, error) {
	c := &checking{Local: l, req: req}
	if err := c.recall(ctx); err != nil {
		return CheckResult{}, err
	}
	if due := c.inState(""); len(due) > 0 {
		if err := c.run(ctx, due, false); err != nil {
			return CheckResult{}, err
		}
	}
	if len(c.setup) > 0 {
		return c.result(), nil
	}
	for _, i := range c.inState(check.Failed) {
		if req.Retry && !slices.Contains(req.Tolerate, c.report[i].Name) {
			if err := c.retry(ctx, i); err != nil {
				return CheckResult{}, err
			}
		}
	}
	for i, result := range c.report {
		if result.State != check.Failed && result.Log != "" {
			if err := l.Passes.Remember(journal.Pass{Fingerprint: c.fingerprints[i], State: result.State}); err != nil {
				return CheckResult{}, err
			}
		}
	}
	return c.result(), nil
}

// checking is one call of Check. Its slices run parallel to req.Checks.
type checking struct {
	*Local
	req          CheckRequest
	fingerprints []string
	report       check.Report // a check that has not run has no state
	setup        check.Report // its failure, which is why nothing ran
	warnings     []string
}

func (c *checking) recall(ctx context.Context) error {
	tree, err := c.Repo.Tree(ctx, c.req.Commit)
	if err != nil {
		return err
	}
	copied, err := workspace.CopyDigest(c.Repo, c.req.Preparation.Copy)
	if err != nil {
		return err
	}
	// A pass without a submodule's files says nothing of the tree with them.
	absent, err := c.Repo.AbsentSubmodules(ctx, c.req.Commit)
	if err != nil {
		return err
	}
	if news := c.checkers.unreported(absent); len(news) > 0 && c.Worker != "" {
		c.warnings = append(c.warnings, "these submodules stay empty on the worker "+c.Worker+", which has not fetched them: "+
			text.Some(news)+"; its output says why")
	} else if len(news) > 0 {
		c.warnings = append(c.warnings, "these submodules stay empty, since you have not initialised them or lack their commits: "+
			text.Some(news)+"; `git submodule update --init --recursive` gets them")
	}
	for _, spec := range c.req.Checks {
		fingerprint := text.Digest(slices.Concat([]string{tree, copied, spec.Dir, spec.Run, spec.Runner}, c.req.Preparation.Setup, absent)...)
		pass := journal.Pass{State: check.Unconfigured}
		if spec.Run != "" {
			if pass, err = c.Passes.Recall(fingerprint); err != nil {
				return err
			}
		}
		c.fingerprints = append(c.fingerprints, fingerprint)
		c.report = append(c.report, check.Result{Name: spec.Name, Command: spec.Run, State: pass.State})
	}
	return nil
}

func (c *checking) inState(state check.State) (indices []int) {
	for i, result := range c.report {
		if result.State == state {
			indices = append(indices, i)
		}
	}
	return indices
}

// run runs some of the checks on a clean checkout.
func (c *checking) run(ctx context.Context, indices []int, again bool) error {
	return c.checkers.with(ctx, again, func(holder string) error {
		ws, err := c.Pool.Lease(c.Run, holder, workspace.Check)
		if err != nil {
			return err
		}
		// Checks that lost their files in mid-run have shown nothing.
		if err = c.runIn(ctx, ws, indices, again); ctx.Err() == nil && !errors.Is(err, syscall.ENOSPC) && !ws.Holds(c.req.Commit) {
			err = c.runIn(ctx, ws, indices, again)
		}
		return err
	})
}

func (c *checking) runIn(ctx context.Context, ws *workspace.Workspace, indices []int, again bool) error {
	stamp, err := c.checkout(ctx, ws, c.req.Commit, c.req.Preparation)
	if err != nil {
		return err
	}
	if err := ws.DropLeftovers(ctx); err != nil {
		return err
	}
	setup, err := c.setUp(ctx, ws, c.req.Step, c.req.Commit, c.req.Preparation, stamp)
	c.setup, c.warnings = setup.Report, append(c.warnings, setup.Warnings...)
	if err != nil || len(c.setup) > 0 {
		return err
	}

	ws.Touch()
	group, ctx := errgroup.WithContext(ctx)
	for _, i := range indices {
		spec := c.req.Checks[i]
		logName := c.req.Step + "." + spec.Name
		if again {
			logName += ".again"
		}
		group.Go(func() (err error) {
			c.report[i], err = c.shell(ctx, ws, logName, spec, c.req.Timeout)
			return err
		})
	}
	return group.Wait()
}

// retry runs a failed check alone. If it passes it is flaky, and keeps the
// evidence of its failure.
func (c *checking) retry(ctx context.Context, i int) error {
	first := c.report[i]
	if err := c.run(ctx, []int{i}, true); err != nil {
		return err
	}
	if c.report[i].State == check.Passed {
		first.State = check.Flaky
	}
	c.report[i] = first
	return nil
}

func (c *checking) result() CheckResult {
	report := c.setup
	for _, result := range c.report {
		if result.State == "" {
			result.State, result.Excerpt = check.Failed, "not run, because the set-up failed"
		}
		report = append(report, result)
	}
	return CheckResult{Report: report.Tolerating(c.req.Tolerate), Warnings: c.warnings}
}

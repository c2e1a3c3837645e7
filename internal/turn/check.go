package turn

import (
	"context"
	"slices"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workspace"
)

// Check runs the checks that are not known to pass on the request's files. A
// failed check is a result; an error is ctx's or a fault of this machine.
func (l *Local) Check(ctx context.Context, req CheckRequest) (CheckResult, error) {
	c := &checking{Local: l, req: req}
	due, err := c.recall(ctx)
	if err != nil {
		return CheckResult{}, err
	}
	if err := c.runSideBySide(ctx, due); err != nil {
		return CheckResult{}, err
	}
	// A set-up may have failed only because another was running, as on a shared database.
	c.setupFailure = nil
	for _, job := range due {
		if job.result.State == "" {
			result, ran, err := c.runAlone(ctx, job, 1)
			if err != nil || !ran {
				return c.result(), err
			}
			job.result = result
		}
		if err := c.confirm(ctx, job); err != nil || c.setupFailure != nil {
			return c.result(), err
		}
	}
	return c.result(), nil
}

// checking is one call of Check.
type checking struct {
	*Local
	req  CheckRequest
	jobs []*checkJob // one for each of req.Checks

	setupFailure *check.Result
	warnings     []string
}

// checkJob is one check of a request.
type checkJob struct {
	spec check.Spec
	// lane says which of the request's workspaces it runs in.
	lane int
	// fingerprint stands for all that its result depends on.
	fingerprint string
	// earlier is how it last ended on the same files, if it has run on them.
	earlier check.State
	// met holds the ports of other workspaces' servers that its last run may have met.
	met []int
	// result has no state until the check has run.
	result check.Result
}

// recall fills in the results that are known, and returns the jobs that must run.
func (c *checking) recall(ctx context.Context) (due []*checkJob, err error) {
	inputs, err := c.inputs(ctx)
	if err != nil {
		return nil, err
	}
	for i, spec := range c.req.Checks {
		job := &checkJob{spec: spec, lane: i % maxLanes, result: check.Result{Name: spec.Name, Command: spec.Run}}
		c.jobs = append(c.jobs, job)
		if spec.Run == "" {
			job.result.State = check.Unconfigured
			continue
		}
		job.fingerprint = c.req.Fingerprint(spec, inputs...)
		verdict, err := c.Verdicts.Recall(job.fingerprint)
		if err != nil {
			return nil, err
		}
		if result, ok := verdict.Reuse(spec); ok && !c.req.Fresh {
			job.result = result
			continue
		}
		job.earlier = verdict.State
		due = append(due, job)
	}
	return due, nil
}

// inputs identifies the files that the checks will find.
func (c *checking) inputs(ctx context.Context) ([]string, error) {
	tree, err := c.Repo.Tree(ctx, c.req.Commit)
	if err != nil {
		return nil, err
	}
	copied, err := workspace.CopyDigest(c.Repo, c.req.Preparation.Copy)
	if err != nil {
		return nil, err
	}
	siblings, err := workspace.SiblingDigest(ctx, c.Repo, c.req.Commit)
	if err != nil {
		return nil, err
	}
	// A pass without a submodule's files says nothing of the tree with them.
	absent, err := c.Repo.AbsentSubmodules(ctx, c.req.Commit)
	if err != nil {
		return nil, err
	}
	if news := c.checkers.unreported(absent); len(news) > 0 && c.Worker != "" {
		c.warnings = append(c.warnings, "these submodules stay empty on the worker "+c.Worker+", which has not fetched them: "+
			text.Some(news)+"; its output says why")
	} else if len(news) > 0 {
		c.warnings = append(c.warnings, "these submodules stay empty, since you have not initialised them or lack their commits: "+
			text.Some(news)+"; `git submodule update --init --recursive` gets them")
	}
	return slices.Concat([]string{tree, copied, siblings}, absent), nil
}

// remember keeps the job's result for later requests.
func (c *checking) remember(job *checkJob) error {
	return c.Verdicts.Remember(journal.NewVerdict(job.fingerprint, job.result))
}

func (c *checking) result() CheckResult {
	var report check.Report
	if c.setupFailure != nil {
		report = append(report, *c.setupFailure)
	}
	for _, job := range c.jobs {
		result := job.result
		if result.State == "" {
			result.State = check.Failed
			result.Excerpt = "not run, because the set-up failed"
		}
		report = append(report, result)
	}
	return CheckResult{Report: report.Tolerating(c.req.Tolerate), Warnings: text.Union(c.warnings)}
}

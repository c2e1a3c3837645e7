package turn

import (
	"context"
	"errors"
	"fmt"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/workspace"
)

// maxLanes bounds the workspaces in which the checks of one commit run side by
// side. No two checks share a workspace at one time, so none sees another's edits.
const maxLanes = 4

// outcome is one run of one check.
type outcome struct {
	// result is the set-up's failure if setupFailed, and otherwise the check's result.
	result      check.Result
	setupFailed bool
	warnings    []string
	// met holds the ports of other workspaces' servers that the check may have met. The
	// result then does not count.
	met []int
}

// runSideBySide runs each job once. Those of one lane take turns.
func (c *checking) runSideBySide(ctx context.Context, jobs []*checkJob) error {
	if len(jobs) == 0 {
		return nil
	}
	outcomes := make([]outcome, len(jobs))
	err := c.withCheckers(ctx, false, func(slot string) error {
		// Leasing in order gives a check the same workspace from run to run, with its caches.
		var workspaces [maxLanes]*workspace.Workspace
		for _, job := range jobs {
			ws, err := c.leaseLane(slot, job.lane)
			if err != nil {
				return err
			}
			workspaces[job.lane] = ws
		}
		group, ctx := errgroup.WithContext(ctx)
		for lane, ws := range workspaces {
			group.Go(func() (err error) {
				for i, job := range jobs {
					if job.lane != lane {
						continue
					}
					if outcomes[i], err = c.runIn(ctx, ws, job.spec, 1); err != nil || outcomes[i].setupFailed {
						return err
					}
				}
				return nil
			})
		}
		return group.Wait()
	})
	for i, o := range outcomes {
		jobs[i].met = o.met
		if c.note(o) && len(o.met) == 0 && o.result.State != "" {
			jobs[i].result = o.result
		}
	}
	return err
}

// runAlone runs a job for the nth time, while no other check runs. It reports
// false if the set-up failed.
func (c *checking) runAlone(ctx context.Context, job *checkJob, nth int) (result check.Result, ran bool, err error) {
	// Agents go on meanwhile, unless one's server has got in the way even so.
	for withoutTurns := false; ; withoutTurns = true {
		if err := awaitFreePorts(ctx, job.met); err != nil {
			return check.Result{}, false, err
		}
		o, err := c.tryAlone(ctx, job, nth, withoutTurns)
		ran = c.note(o)
		job.met = o.met
		if err != nil || len(o.met) == 0 {
			return o.result, ran, err
		}
	}
}

func (c *checking) tryAlone(ctx context.Context, job *checkJob, nth int, withoutTurns bool) (o outcome, err error) {
	if withoutTurns {
		if err := c.turns.Acquire(ctx, allTurns); err != nil {
			return o, err
		}
		defer c.turns.Release(allTurns)
	}
	err = c.withCheckers(ctx, true, func(slot string) error {
		ws, err := c.leaseLane(slot, job.lane)
		if err != nil {
			return err
		}
		o, err = c.runIn(ctx, ws, job.spec, nth)
		return err
	})
	return o, err
}

// note keeps what an outcome says about the whole request, and reports whether
// the set-up let the check run.
func (c *checking) note(o outcome) bool {
	c.warnings = append(c.warnings, o.warnings...)
	if o.setupFailed && c.setupFailure == nil {
		c.setupFailure = &o.result
	}
	return !o.setupFailed
}

func (c *checking) leaseLane(slot string, lane int) (*workspace.Workspace, error) {
	holder := fmt.Sprintf("%s/%d", slot, lane+1)
	c.checkers.leased(holder)
	return c.Pool.Lease(c.Run, holder, workspace.Check)
}

// runIn runs a check for the nth time, on a clean checkout in ws.
func (c *checking) runIn(ctx context.Context, ws *workspace.Workspace, spec check.Spec, nth int) (outcome, error) {
	o, err := c.prepareAndRun(ctx, ws, spec, nth)
	// A check that lost its files while it ran has shown nothing.
	if ctx.Err() == nil && !errors.Is(err, syscall.ENOSPC) && !ws.Holds(c.req.Commit) {
		return c.prepareAndRun(ctx, ws, spec, nth)
	}
	return o, err
}

func (c *checking) prepareAndRun(ctx context.Context, ws *workspace.Workspace, spec check.Spec, nth int) (outcome, error) {
	logName := c.req.Step + "." + spec.Name
	switch {
	case nth == 2:
		logName += ".again"
	case nth > 2:
		logName += fmt.Sprintf(".again-%d", nth-1)
	}
	if c.req.Fresh {
		if err := c.Pool.Remove(ws.Name); err != nil {
			return outcome{}, err
		}
	}
	setup, err := c.prepareCheck(ctx, ws, logName, c.req.Commit, c.req.Preparation)
	if err != nil {
		return outcome{}, err
	}
	if setup.failure != nil {
		return outcome{result: *setup.failure, setupFailed: true, warnings: setup.warnings}, nil
	}
	result, err := c.runCheck(ctx, ws, logName, spec, c.req.Timeout)
	if err != nil {
		return outcome{}, err
	}
	o := outcome{result: result.Tolerating(c.req.Tolerate), warnings: setup.warnings}
	o.met, err = c.mayHaveMet(ctx, spec, result.OtherPorts)
	for _, port := range o.met {
		o.warnings = append(o.warnings, fmt.Sprintf("%s ran again alone, since another workspace had a server on port %d", spec.Name, port))
	}
	return o, err
}

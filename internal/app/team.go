package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/workflow/run"
	"github.com/tewake/tewake/internal/workflow/steps"
	"github.com/tewake/tewake/internal/workflow/team"
)

// Team returns the job of a standing team. req.Plan is a file, a run that planned,
// or one that built; empty, the project's one plan is looked for.
func (a *App) Team(ctx context.Context, req RunRequest, opts Options) (_ *Job, err error) {
	if _, err := follow(teamCommand, opts.Then); err != nil {
		return nil, err
	}
	if req.Plan == "" {
		if req.Plan, err = a.onlyPlan(); err != nil {
			return nil, err
		}
	}
	if _, err := os.Stat(req.Plan); errors.Is(err, fs.ErrNotExist) {
		if r, err := a.find(req.Plan); err == nil && r.Branch != "" {
			if len(req.Implements) > 0 {
				return nil, fault.New("--implements is for a new run, and %s has begun", r.ID).Remedy("Leave it out: a run keeps its requirements.")
			}
			return a.teamOn(ctx, r.ID, opts)
		}
	} else if req.Plan, err = a.planOrItsRun(req.Plan); err != nil {
		return nil, err
	}
	return a.build(ctx, teamCommand, req, opts)
}

// teamOn stands a team on the pull request of a run that has built, shipping it
// first if need be. A team that stands there already goes on.
func (a *App) teamOn(ctx context.Context, ref string, opts Options) (*Job, error) {
	r, stages, err := a.continuable(ref, opts)
	if err != nil {
		return nil, err
	}
	if _, ok := standingTeam(stages); ok {
		return a.Resume(ctx, ref, opts)
	}
	if hadTeam(stages) {
		return nil, fault.New("the team of %s has been disbanded", r.ID).
			Remedy("Check its branch out and start a new one there, with `tewake team FILE --branch NAME`.")
	}
	p, err := readPins(r)
	if err != nil {
		return nil, err
	}
	shipped := slices.ContainsFunc(stages, func(s journal.Stage) bool { return s.Command == shipCommand && s.State == journal.Done })
	if !shipped || p.request.Release.NoPR || p.request.Release.NoPush || opts.Release != (ReleaseOptions{}) {
		opts.Then = []string{teamCommand}
		return a.ship(ctx, r, opts)
	}
	return a.continuation(ctx, r, p, opts, []string{teamCommand}, func(stages []journal.Stage) ([]journal.Stage, int) {
		return withStage(stages, []string{teamCommand}), len(stages) + 1
	})
}

// standingTeam returns the stage of a run's team, unless it has none or has been disbanded.
func standingTeam(stages []journal.Stage) (journal.Stage, bool) {
	i := slices.IndexFunc(stages, func(s journal.Stage) bool { return s.Command == teamCommand && !s.Over() })
	if i < 0 {
		return journal.Stage{}, false
	}
	return stages[i], true
}

func (j *Job) teamRequest() team.Request {
	replies := j.cast.cfg.Reviews.Replies
	return team.Request{Request: j.releaseRequest(), AskToReply: replies == config.RepliesAsk, Silent: replies == config.RepliesOff}
}

// stand is the stage of a team. One that follows a run has that run's plan, with
// nothing left to build.
func (j *Job) stand(s *engine.Scope) {
	req := j.teamRequest()
	if !j.request.Built {
		team.Stand(s, req, run.Prepare(s, j.request.Request, req.Language))
		return
	}
	team.Stand(s, req, engine.Do(s, "plan", func(*engine.Scope) steps.Plan {
		return steps.Plan{Tasks: j.tasks, Document: req.Plan, Approved: j.request.Approved}
	}))
}

func hadTeam(stages []journal.Stage) bool {
	return slices.ContainsFunc(stages, func(s journal.Stage) bool { return s.Command == teamCommand })
}

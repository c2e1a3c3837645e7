package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/turn"
	"github.com/tewake/tewake/internal/workflow/run"
	"github.com/tewake/tewake/internal/workflow/team"
)

// How a job carries out the stages of its run.

// stages carries out the stage first and those that follow from it; if that is 1, then
// also all that have stopped, oldest first. It returns the most pressing of their standings.
func (j *Job) stages(ctx context.Context, executor *turn.Local, first int) (journal.Standing, error) {
	worst, tried := journal.Standing{State: journal.Done}, map[int]bool{}
	for own := first; ; {
		all, err := j.run.Stages()
		if err != nil {
			return worst, err
		}
		i := slices.IndexFunc(all, func(s journal.Stage) bool {
			return (first == 1 || s.Seq == own) && !s.Over() && !tried[s.Seq] && !heldBack(s, all)
		})
		if i < 0 {
			return worst, nil
		}
		stage := all[i]
		tried[stage.Seq] = true
		if builds(stage.Command) && j.run.Branch == "" {
			if err := j.takeUpPlan(ctx, stage.Command); err != nil {
				return worst, err
			}
		}
		if err := j.recall(); err != nil {
			return worst, err
		}
		stage.Standing = j.stage(ctx, executor, stage, all)
		if own, err = j.conclude(stage, all); err != nil && stage.Reason != journal.ForDisk {
			return worst, err
		}
		switch stage.State {
		case journal.Done:
		case journal.Interrupted, journal.Cancelled:
			return stage.Standing, nil
		default:
			if worst.State != journal.Waiting && (worst.State != journal.Failed || stage.State != journal.Standby) {
				worst = stage.Standing
			}
		}
	}
}

// conclude stores what follows from a stage's end, and returns the Seq of the stage that
// it goes on to, or 0. before is the run's stages when it began.
func (j *Job) conclude(stage journal.Stage, before []journal.Stage) (follower int, err error) {
	all, err := j.run.Stages()
	if err != nil {
		return 0, err
	}
	j.sayOvertaken(stage, before, all)
	if stage.State == journal.Done {
		if all[stage.Seq-1] = stage; stage.Command == shipCommand { // it has verified the branch
			all = outdate(all, func(s journal.Stage) bool { return s.Command == verifyCommand && !s.Over() })
		}
		if next := onward(all, stage.Next); len(next) > 0 {
			all = withStage(all, next)
			follower = len(all)
		}
	}
	return follower, j.run.Write(entriesOf(all)...)
}

func (j *Job) stage(ctx context.Context, executor *turn.Local, stage journal.Stage, all []journal.Stage) journal.Standing {
	a, cfg := j.app, j.cast.cfg
	if stage.Command == applyCommand {
		stage.Standing = j.apply(ctx)
		if err := j.run.Write(stage); err != nil {
			return journal.Standing{State: journal.Failed, Message: fault.Explain(err)}
		}
		return stage.Standing
	}
	testCommand, err := a.journal.TestCommand()
	if err != nil {
		return journal.Standing{State: journal.Failed, Message: fault.Explain(err)}
	}
	env := engine.Env{
		Run: j.run, Stage: stage, Scope: scopeOf(stage, all), WithLanding: entriesOf(overtaken(all, stage)),
		Repo: a.repo, Masker: a.masker, Executor: executor, Config: cfg, TestCommand: testCommand,
		Cast: j.cast.player, Installed: a.toolLookup(ctx), Yes: j.settings.Flags.Yes, Progress: j.progress, Waiting: j.announce,
		Remote: j.remote, Local: executor, Watch: j.own.Watch, Reference: j.request.reference(),
	}
	env.Config.Sandbox = j.confinement.settings
	if reason := j.confinement.unanswered(); reason != nil {
		env.NoSandbox = &engine.NoSandbox{Reason: reason, Waive: waiveSandbox}
	}
	if j.fleet != nil {
		env.Executor, env.Fleet = workers{j.fleet, cfg.Agents}, j.fleet
		start, err := a.usersCommit(ctx, j.request.From, j.run.Base)
		if err != nil {
			return journal.Standing{State: journal.Failed, Message: fault.Explain(err)}
		}
		if start != j.run.Base {
			env.TakenIn = &turn.Range{From: start, To: j.run.Base}
		}
		if env.FleetPush, err = j.fleetPush(ctx, stage); err != nil {
			return journal.Standing{State: journal.Failed, Message: fault.Explain(err)}
		}
	}
	if a.Prompt != nil {
		env.Prompt = func(ctx context.Context, q journal.Question) bool { return a.prompt(ctx, j.run, q) }
	}
	end, seen := engine.Execute(ctx, env, func(s *engine.Scope) { workflows[stage.Command].carry(j, s) })
	if end.State != journal.Done && (stage.Seq == 1 || builds(stage.Command)) { // it would stop again, in spite of those
		j.latest = max(j.latest, seen)
	}
	return end
}

// recall reads the run's plan as it is now, for the stages that follow building.
func (j *Job) recall() error {
	stored, err := j.run.Tasks()
	if err != nil {
		return err
	}
	j.tasks, j.unbuilt = make([]planfile.Task, len(stored)), nil
	for i, t := range stored {
		if j.tasks[i], j.tasks[i].Done = t.Task, true; t.State != journal.TaskDone {
			j.unbuilt = append(j.unbuilt, text.Line(t.Title, 100))
		}
	}
	revised, err := j.run.FileText(team.PlanCopy)
	if err != nil {
		return err
	}
	planned, err := j.run.FileText(run.PlanFile)
	if j.request.PlanFile != "" && j.request.Built { // the team goes by the user's own text
		planned = ""
	}
	j.document = cmp.Or(revised, planned)
	return err
}

// scopeOf returns the key of a stage's outermost scope: none for the first,
// then verify, verify-2 and so on.
func scopeOf(stage journal.Stage, all []journal.Stage) string {
	if stage.Command == teamCommand {
		return team.Scope // a run has one at most
	}
	if stage.Seq == 1 {
		return ""
	}
	n := 1
	for _, other := range all {
		if other.Seq < stage.Seq && other.Command == stage.Command {
			n++
		}
	}
	if n == 1 {
		return stage.Command
	}
	return fmt.Sprintf("%s-%d", stage.Command, n)
}

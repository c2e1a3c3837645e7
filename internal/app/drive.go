package app

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/turn"
	"github.com/tewake/tewake/internal/workspace"
)

// Outcome is how a job ended.
type Outcome struct {
	// State is that of the job. The run's own is worse where the job verified a
	// run that has failed.
	State  journal.State
	Status status.Run
}

// Start carries the job out, until it is done, can go no further, or ctx ends.
func (j *Job) Start(ctx context.Context) (Outcome, error) {
	end, err := j.locked(ctx)
	if err != nil && (ctx.Err() == nil || j.run == nil) {
		return Outcome{}, err
	} else if err != nil {
		end = journal.Standing{State: journal.Interrupted}
	}
	s, err := status.Of(j.run)
	if err != nil {
		return Outcome{}, err
	}
	if end.State != journal.Done && end.State != s.State { // such as when the disk was too full to store it
		s.Stand(end)
	}
	j.notify(end)
	return Outcome{end.State, s}, nil
}

func (j *Job) locked(ctx context.Context) (end journal.Standing, err error) {
	a := j.app
	first, err := j.begin(ctx)
	if j.lock != nil {
		defer j.lock.Release()
	}
	if err != nil {
		return end, err
	}
	if j.Began != nil {
		s, err := status.Of(j.run)
		if err == nil {
			s.Stand(journal.Standing{State: journal.Running})
			err = j.Began(s)
		}
		if err != nil {
			return end, err
		}
	}
	j.awake.hold()
	defer j.awake.release()
	if j.resumes {
		if err := a.takeEdits(ctx, j.run); err != nil {
			return end, err
		}
	}
	if err := j.ready(ctx); err != nil {
		return end, err
	}
	pool, err := a.pool()
	if err != nil {
		return end, err
	}
	local := a.local(j.run, j.cast, pool)
	if j.remote != nil {
		j.remote.Run, j.remote.LogDir = j.run.ID, j.run.LogDir()
	}
	if f := j.cast.cfg.Fleet; f != (config.Fleet{}) {
		if j.fleet, err = a.coordinator(ctx, j.run, f, j.show); err != nil {
			return end, err
		}
	}
	end, err = j.hearing(ctx, local, first)
	err = errors.Join(err, j.leaveFleet(ctx, end))
	if closing := local.Close(); end.Reason != journal.ForDisk {
		err = errors.Join(err, closing)
	}
	switch {
	case err != nil:
	case end.State == journal.Cancelled:
		err = a.close(context.WithoutCancel(ctx), j.run)
	case end.State == journal.Done:
		err = a.tidy(j.run)
	}
	return end, err
}

func (a *App) local(r *journal.Run, c cast, pool *workspace.Pool) *turn.Local {
	return turn.NewLocal(turn.Options{
		Run: r.ID, Repo: a.repo, Pool: pool, Agents: c.agents, Procs: procsOf(r),
		Passes: a.journal, Masker: a.masker, LogDir: r.LogDir(), CheckJobs: c.cfg.CheckJobs,
		Anchor: anchorOf(r), Withheld: tokenVariables(c.cfg),
	})
}

// hearing is stages, and again for feedback that came after the building had ended.
func (j *Job) hearing(ctx context.Context, executor *turn.Local, first int) (end journal.Standing, err error) {
	for again := false; ; again = true {
		stages, err := j.run.Stages()
		if err != nil {
			return end, err
		}
		stages, unheard, err := reopened(j.run, stages)
		if err != nil || again && !unheard {
			return end, err
		}
		if unheard && (again || j.resumes) {
			if first, err = 1, j.run.Write(entriesOf(stages)...); err != nil {
				return end, err
			}
		}
		if end, err = j.stages(ctx, executor, first); err != nil || end.State != journal.Done {
			return end, err
		}
	}
}

// ready clears up after a process that was killed, makes the branch, and says
// what is about to happen.
func (j *Job) ready(ctx context.Context) error {
	repo, r := j.app.repo, j.run
	if err := j.app.tidy(r); err != nil {
		return err
	}
	if err := repo.Pin(ctx, r.ID, r.Base); err != nil {
		return err
	}
	if r.Branch != "" && j.commit == r.Base {
		if err := repo.MoveBranch(ctx, r.Branch, "", r.Base, "tewake: start "+r.ID); err != nil && !errors.Is(err, git.ErrMoved) {
			return err
		}
	}
	if len(j.commands) == 0 || j.commands[0] == disbandCommand {
		return nil
	}
	preview, err := j.Preview(ctx)
	if err != nil {
		return err
	}
	var agents []string
	for _, role := range preview.Roles {
		if !role.Skipped {
			agents = append(agents, role.Agent)
		}
	}
	commands, with := strings.Join(j.commands, ", then "), strings.Join(text.Union(agents), " and ")
	if r.Branch == "" {
		j.say(journal.Info, "%s, as %s, with %s", commands, r.ID, with)
	} else {
		j.say(journal.Info, "%s, on the branch %s, with %s", commands, r.Branch, with)
		j.sayChecks(preview)
	}
	for _, note := range j.notes {
		j.say(journal.Warn, "%s", note)
	}
	return nil
}

func (j *Job) sayChecks(preview Preview) {
	for _, line := range preview.Setup {
		j.say(journal.Info, "setup: %s", line)
	}
	for _, c := range preview.Checks {
		if c.Run == "" {
			j.say(journal.Warn, "check %s: unconfigured", c.Name)
		} else {
			j.say(journal.Info, "check %s: %s", c.Name, c.Run)
		}
	}
	if len(preview.Checks) == 0 {
		j.say(journal.Warn, "no check is configured")
	}
}

func (j *Job) say(level journal.Level, format string, args ...any) {
	j.show(journal.Event{At: time.Now(), Level: level, Text: j.app.masker.String(fmt.Sprintf(format, args...))})
}

func (j *Job) show(event journal.Event) {
	j.run.Add(event)
	j.progress(event)
}

// stages carries out each unfinished stage from first on, oldest first, and
// returns the most pressing of their standings.
func (j *Job) stages(ctx context.Context, executor *turn.Local, first int) (journal.Standing, error) {
	worst := journal.Standing{State: journal.Done}
	for seq := first; ; seq++ {
		all, err := j.run.Stages()
		if err != nil || seq > len(all) {
			return worst, err
		}
		stage := all[seq-1]
		if stage.Over() {
			continue
		}
		if builds(stage.Command) && j.run.Branch == "" {
			if err := j.takeUpPlan(ctx, stage.Command); err != nil {
				return worst, err
			}
		}
		if err := j.recall(); err != nil {
			return worst, err
		}
		before, err := j.run.Intents()
		if err != nil {
			return worst, err
		}
		stage.Standing = j.stage(ctx, executor, stage, scopeOf(stage, all))
		if err := j.conclude(stage, len(before)); err != nil && stage.Reason != journal.ForDisk {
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

// conclude stores what follows from a stage's end. intents is how many the run
// had when the stage began.
func (j *Job) conclude(stage journal.Stage, intents int) error {
	all, err := j.run.Stages()
	if err != nil {
		return err
	}
	now, err := j.run.Intents()
	if err != nil {
		return err
	}
	if len(now) > intents { // what was verified or applied is no longer the whole branch
		all = outdate(all, func(s journal.Stage) bool { return s.State == journal.Done })
	}
	if stage.State == journal.Done {
		if all[stage.Seq-1] = stage; len(stage.Next) > 0 {
			all = withStage(all, stage.Next)
		}
	}
	return j.run.Write(entriesOf(all)...)
}

func (j *Job) stage(ctx context.Context, executor *turn.Local, stage journal.Stage, scope string) journal.Standing {
	a, cfg := j.app, j.cast.cfg
	if stage.Command == applyCommand {
		stage.Standing = j.apply(ctx)
		if err := j.run.Write(stage); err != nil {
			return journal.Standing{State: journal.Failed, Message: fault.Explain(err)}
		}
		return stage.Standing
	}
	env := engine.Env{
		Run: j.run, Stage: stage, Scope: scope, Repo: a.repo, Executor: executor, Config: cfg,
		Cast: j.cast.player, Installed: installed, Yes: j.settings.Flags.Yes, Progress: j.progress, Waiting: j.announce,
		Remote: j.remote, Local: executor, Watch: j.watch, Reference: j.request.reference(),
	}
	if j.fleet != nil {
		env.Executor, env.Fleet = workers{j.fleet, cfg.Agents}, j.fleet
	}
	if a.Prompt != nil {
		env.Prompt = func(ctx context.Context, q journal.Question) bool { return a.prompt(ctx, j.run, q) }
	}
	return engine.Execute(ctx, env, func(s *engine.Scope) { workflows[stage.Command].carry(j, s) })
}

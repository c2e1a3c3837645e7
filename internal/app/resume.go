package app

import (
	"context"
	"errors"
	"slices"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
)

// Resume returns the job of going on with all that a run has left.
func (a *App) Resume(ctx context.Context, ref string, opts Options) (*Job, error) {
	r, stages, err := a.continuable(ref, opts)
	if err != nil {
		return nil, err
	}
	if err := a.unvisited(r); err != nil {
		return nil, err
	}
	after := r.Workflow
	if r.Branch != "" { // so that the command which began to build can be repeated
		after, opts.Then = runCommand, slices.DeleteFunc(slices.Clone(opts.Then), func(name string) bool {
			return name == runCommand || name == teamCommand && slices.ContainsFunc(stages, func(s journal.Stage) bool { return s.Command == name })
		})
	}
	if _, ok := standingTeam(stages); ok {
		after = teamCommand
	}
	if opts.Then, err = follow(after, opts.Then); err != nil {
		return nil, err
	}
	p, err := readPins(r)
	if err != nil {
		return nil, err
	}
	if opts.Release != (ReleaseOptions{}) {
		p.request.Release = opts.Release
	}
	p.request.Built = p.request.Built || slices.Contains(opts.Then, runCommand)
	stages, _, err = reopened(r, stages)
	if err != nil {
		return nil, err
	}
	var commands []string
	for _, stage := range redirect(stages, 1, opts.Then) {
		if !stage.Over() {
			commands = append(append(commands, stage.Command), stage.Next...)
		}
	}
	job, err := a.continuation(ctx, r, p, opts, commands, func(stages []journal.Stage) ([]journal.Stage, int) {
		return redirect(stages, 1, opts.Then), 1
	})
	if err == nil {
		job.resumes = true
	}
	return job, err
}

// redirect makes next what follows the first unfinished stage with a Seq of at
// least from, or the whole run if there is none.
func redirect(stages []journal.Stage, from int, next []string) []journal.Stage {
	if len(next) == 0 {
		return stages
	}
	stages = slices.Clone(stages)
	for i, stage := range stages {
		if stage.Seq >= from && !stage.Over() {
			stages[i].Next = slices.DeleteFunc(slices.Clone(next), func(name string) bool {
				return slices.Index(commandOrder, name) <= slices.Index(commandOrder, stage.Command)
			})
			return stages
		}
	}
	return withStage(stages, next)
}

// withStage adds a stage for the first of commands. Unfinished verifying and
// applying give way to it.
func withStage(stages []journal.Stage, commands []string) []journal.Stage {
	stages = outdate(stages, func(s journal.Stage) bool {
		return !s.Over() && (s.Command == commands[0] || s.Command == applyCommand)
	})
	return append(stages, journal.Stage{Seq: len(stages) + 1, Command: commands[0], Next: commands[1:], Standing: journal.Standing{State: journal.Running}})
}

// outdate returns stages with those outdated that match, planning and building aside.
func outdate(stages []journal.Stage, match func(journal.Stage) bool) []journal.Stage {
	stages = slices.Clone(stages)
	for i, stage := range stages {
		if stage.Command != planCommand && !builds(stage.Command) && match(stage) {
			stages[i].Standing = journal.Standing{State: journal.Outdated}
		}
	}
	return stages
}

// entriesOf returns what stores stages.
func entriesOf(stages []journal.Stage) (entries []journal.Entry) {
	for _, stage := range stages {
		if entries = append(entries, stage); stage.Over() {
			entries = append(entries, journal.Withdraw{Stage: stage.Seq})
		}
	}
	return entries
}

// Verify returns the job of verifying what a run has landed. A verification
// that was cut short goes on; one that failed gives way to a new one.
func (a *App) Verify(ctx context.Context, ref string, opts Options) (*Job, error) {
	r, stages, err := a.continuable(ref, opts)
	if err != nil {
		return nil, err
	}
	if _, ok := standingTeam(stages); ok && len(opts.Then) > 0 {
		return nil, fault.New("--then: %s has a team, which ships its work itself", r.ID).Remedy("Verify it alone, and go on with `tewake resume %d`.", r.Number)
	}
	if err := built(r); err != nil {
		return nil, err
	}
	if opts.Then, err = follow(verifyCommand, opts.Then); err != nil {
		return nil, err
	}
	p, err := readPins(r)
	if err != nil {
		return nil, err
	}
	if err := a.upToDate(ctx, r); err != nil {
		return nil, err
	}
	commands := slices.Concat([]string{verifyCommand}, opts.Then)
	return a.continuation(ctx, r, p, opts, commands, goingOn(commands, func(last journal.Stage) bool { return last.State != journal.Failed }))
}

func (a *App) continuable(ref string, opts Options) (*journal.Run, []journal.Stage, error) {
	if opts.Yes {
		if err := outsideTurn("--yes for a run that has begun"); err != nil {
			return nil, nil, err
		}
	}
	r, err := a.find(ref)
	if err != nil {
		return nil, nil, err
	}
	if r.Cancelled {
		return nil, nil, fault.New("%s was cancelled", r.ID).
			Remedy("`tewake apply %d` takes what it landed, and `tewake run --plan %d` builds its plan anew.", r.Number, r.Number)
	}
	stages, err := r.Stages()
	return r, stages, err
}

// continuation returns a job on a run that exists.
func (a *App) continuation(ctx context.Context, r *journal.Run, p pinned, opts Options, commands []string, restage restage) (*Job, error) {
	job, err := a.job(ctx, p, opts, commands)
	if err != nil {
		return nil, err
	}
	if job.run, job.commit = r, r.Base; r.Branch != "" {
		if job.commit, err = a.head(ctx, r); err != nil {
			return nil, err
		}
	}
	job.begin = func(context.Context) (int, error) {
		if job.lock, err = r.Lock(); errors.Is(err, journal.ErrLive) {
			return 0, fault.New("%s is already running in another process", r.ID).
				Remedy("Follow it with `tewake logs %d -f`, or stop it with `tewake cancel %d`.", r.Number, r.Number)
		} else if err != nil {
			return 0, err
		}
		stages, err := r.Stages()
		if err != nil {
			return 0, err
		}
		pins, err := job.encode()
		if err != nil {
			return 0, err
		}
		stages, first := restage(stages)
		return first, r.Write(append(entriesOf(stages), pins)...)
	}
	return job, nil
}

// head returns the commit at which a run's branch is. That is its base if the
// run was killed before it could make the branch.
func (a *App) head(ctx context.Context, r *journal.Run) (string, error) {
	if err := built(r); err != nil {
		return "", err
	}
	head, err := a.repo.Resolve(ctx, "refs/heads/"+r.Branch)
	if head != "" || err != nil {
		return head, err
	}
	intents, err := r.Intents()
	if len(intents) == 0 || err != nil {
		return r.Base, err
	}
	return "", fault.New("the branch %s has been deleted", r.Branch).
		Remedy("Bring it back with `git branch %s %s`.", r.Branch, intents[len(intents)-1].Commit)
}

// goingOn returns the restage of a job that carries out commands. The run's last
// stage goes on if it is an unfinished one of the first command, and fits.
func goingOn(commands []string, fits func(last journal.Stage) bool) restage {
	return func(stages []journal.Stage) ([]journal.Stage, int) {
		if last := stages[len(stages)-1]; last.Command == commands[0] && !last.Over() && fits(last) {
			return redirect(stages, last.Seq, commands[1:]), last.Seq
		}
		return withStage(stages, commands), len(stages) + 1
	}
}

// restage returns the stages of a locked run as they should be, and the first to carry out.
type restage func([]journal.Stage) (stages []journal.Stage, first int)

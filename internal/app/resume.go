package app

import (
	"context"
	"slices"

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
	if stages, err = resumed(r, opts.Then); err != nil {
		return nil, err
	}
	job, err := a.jobOn(ctx, r, p, opts, pending(stages))
	if err != nil {
		return nil, err
	}
	job.begin = func(ctx context.Context) (int, error) { return 1, job.takeUp(ctx, opts.Then) }
	return job, nil
}

// resumed returns a run's stages as a resume that goes on to next leaves them.
func resumed(r *journal.Run, next []string) ([]journal.Stage, error) {
	stages, err := r.Stages()
	if err != nil {
		return nil, err
	}
	stages, _, err = reopened(r, stages)
	return redirect(stages, 1, next), err
}

// pending returns the commands that stages have yet to carry out.
func pending(stages []journal.Stage) (commands []string) {
	for _, stage := range stages {
		if !stage.Over() {
			commands = append(append(commands, stage.Command), onward(stages, stage.Next)...)
		}
	}
	return merged(commands)
}

// takeUp locks a resumed run and hands it the user's edits. Those may have it build
// again, and only then is it known what the commands in next are to follow.
func (j *Job) takeUp(ctx context.Context, next []string) error {
	if err := j.takeLock(); err != nil {
		return err
	}
	if err := j.app.takeEdits(ctx, j.run); err != nil {
		return err
	}
	stages, err := resumed(j.run, next)
	if err != nil {
		return err
	}
	if j.commands = pending(stages); j.remote == nil {
		if err := j.readyToDeliver(ctx); err != nil {
			return err
		}
	}
	return j.store(stages)
}

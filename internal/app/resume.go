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
	stages, _, err = reopened(r, stages)
	if err != nil {
		return nil, err
	}
	job, err := a.continuation(ctx, r, p, opts, pending(redirect(stages, 1, opts.Then)), func(stages []journal.Stage) ([]journal.Stage, int) {
		return stages, 1
	})
	if err != nil {
		return nil, err
	}
	begin := job.begin
	job.begin = func(ctx context.Context) (int, error) {
		first, err := begin(ctx)
		if err != nil {
			return 0, err
		}
		return first, job.takeUp(ctx, opts.Then)
	}
	return job, nil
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

// takeUp hands a resumed run the user's edits. Those or feedback may have it build
// again, and only then is it known what the commands in next are to follow.
func (j *Job) takeUp(ctx context.Context, next []string) error {
	if err := j.app.takeEdits(ctx, j.run); err != nil {
		return err
	}
	stages, err := j.run.Stages()
	if err != nil {
		return err
	}
	if stages, _, err = reopened(j.run, stages); err != nil {
		return err
	}
	stages = redirect(stages, 1, next)
	if j.commands = pending(stages); j.remote == nil {
		if err := j.readyToDeliver(ctx); err != nil {
			return err
		}
	}
	return j.run.Write(entriesOf(stages)...)
}

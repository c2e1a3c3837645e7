package app

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/plan"
)

// Run returns the job of a new run.
func (a *App) Run(ctx context.Context, req RunRequest, opts Options) (*Job, error) {
	return a.build(ctx, runCommand, req, opts)
}

// build returns the job of a new run in which command builds a plan.
func (a *App) build(ctx context.Context, command string, req RunRequest, opts Options) (_ *Job, err error) {
	issue := 0
	if req.Issue != "" {
		if issue, err = a.withIssue(ctx, &req); err != nil {
			return nil, err
		}
	}
	r, title, err := a.request(ctx, req)
	if r.Issue = issue; err != nil {
		return nil, err
	}
	job, err := a.newRun(ctx, command, r, title, req.Dirty, opts)
	switch {
	case err != nil || r.Approved && req.Dirty:
		return job, err
	case r.Approved:
		return job, job.noteMissing(ctx)
	}
	job.request.Tasks, err = a.resolveFiles(ctx, r.Tasks, job.commit)
	return job, err
}

func (a *App) newRun(ctx context.Context, command string, req request, title string, dirty bool, opts Options) (*Job, error) {
	then, err := follow(command, opts.Then)
	if err != nil {
		return nil, err
	}
	commands := slices.Concat([]string{command}, then)
	if opts.Release != (ReleaseOptions{}) && !delivers(commands) {
		return nil, fault.New("--branch, --base, --no-pr and --no-push are for shipping").Remedy("Add --then ship, or give them to `tewake ship` later.")
	}
	req.Release, req.Built = opts.Release, slices.Contains(commands, runCommand)
	if req.From, err = a.repo.Position(ctx); err != nil {
		return nil, err
	}
	opts.Reload = true
	job, err := a.job(ctx, pinned{request: req}, opts, commands)
	if err != nil {
		return nil, err
	}
	job.commit = req.From.Commit
	uncommitted, err := a.repo.Uncommitted(ctx)
	if err != nil {
		return nil, err
	}
	if dirty {
		if job.private, err = job.privateAmong(ctx, uncommitted); err != nil {
			return nil, err
		}
	}
	uncommitted = slices.DeleteFunc(uncommitted, func(name string) bool {
		return job.copied(name) || slices.Contains(job.private, name) || name == req.PlanFile || name == config.FileName || slices.ContainsFunc(
			[]string{cmp.Or(req.Design.Out, req.Documents.Folder), path.Dir(plan.DefaultOut), path.Dir(plansFolder)},
			func(folder string) bool { return strings.HasPrefix(name, folder+"/") })
	})
	if len(job.private) > 0 {
		job.notes = append(job.notes, "--dirty leaves out your private files: "+text.Some(job.private)+
			"; name those that agents and checks need under `copy`")
	}
	if len(uncommitted) > 0 && dirty {
		job.notes = append(job.notes, "the run starts from a commit with your uncommitted files: "+text.Some(uncommitted))
	} else if len(uncommitted) > 0 {
		job.notes = append(job.notes, "agents will not see your uncommitted files (--dirty includes them): "+text.Some(uncommitted))
	}
	job.begin = func(ctx context.Context) (int, error) { return 1, job.create(ctx, title, dirty) }
	return job, nil
}

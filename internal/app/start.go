package app

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/slug"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/plan"
)

const branchPrefix = "tewake/"

// Job is work that has been found sound, and not yet started. Nothing has been
// written, and nothing run that the repository configures.
type Job struct {
	app *App
	pinned
	cast cast
	// commands is all that the job will carry out, if nothing stops it.
	commands []string
	// commit is the base or the branch's head: "" before the first commit.
	commit string
	notes  []string

	run *journal.Run // nil for a new one
	// begin readies the run, which is locked unless it is new, and returns the
	// first stage to carry out.
	begin func(ctx context.Context) (first int, err error)
	lock  *journal.Lock
}

// Run returns the job of a new run.
func (a *App) Run(ctx context.Context, req RunRequest, opts Options) (*Job, error) {
	r, title, err := a.request(req)
	if err != nil {
		return nil, err
	}
	job, err := a.newRun(ctx, runCommand, request{Request: r}, title, req.Dirty, opts)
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
	if err := checkThen(command, opts.Then); err != nil {
		return nil, err
	}
	opts.Reload = true
	job, err := a.job(ctx, pinned{request: req}, opts, slices.Concat([]string{command}, opts.Then))
	if err != nil {
		return nil, err
	}
	if job.request.From, err = a.repo.Position(ctx); err != nil {
		return nil, err
	}
	job.commit = job.request.From.Commit
	uncommitted, err := a.repo.Uncommitted(ctx)
	if err != nil {
		return nil, err
	}
	uncommitted = slices.DeleteFunc(uncommitted, func(name string) bool { return strings.HasPrefix(name, path.Dir(plan.DefaultOut)+"/") })
	if len(uncommitted) > 0 && dirty {
		job.notes = append(job.notes, "the run starts from a commit with your uncommitted files: "+text.Some(uncommitted))
	} else if len(uncommitted) > 0 {
		job.notes = append(job.notes, "agents will not see your uncommitted files (--dirty includes them): "+text.Some(uncommitted))
	}
	job.begin = func(ctx context.Context) (int, error) { return 1, job.create(ctx, title, dirty) }
	return job, nil
}

func (a *App) job(ctx context.Context, p pinned, opts Options, commands []string) (job *Job, err error) {
	if err := a.repo.RequireVersion(ctx); err != nil {
		return nil, err
	}
	if p.settings, err = a.revise(p.settings, opts); err != nil {
		return nil, err
	}
	job = &Job{app: a, pinned: p, cast: a.cast(p.settings.effective()), commands: commands}
	return job, job.cast.confirm(outline(p.request, commands))
}

func (j *Job) create(ctx context.Context, title string, dirty bool) (err error) {
	a := j.app
	if j.commit == "" {
		if j.commit, err = a.repo.EmptyRoot(ctx); err != nil {
			return err
		}
	}
	if dirty {
		if j.commit, err = a.repo.SnapshotCheckout(ctx, j.commit); err != nil {
			return err
		}
	}
	pins, err := j.encode()
	if err != nil {
		return err
	}
	taken, err := a.highestNumber(ctx)
	if err != nil {
		return err
	}
	if a.journal == nil {
		if a.journal, err = journal.Create(a.repo.CommonDir); err != nil {
			return err
		}
	}
	n := journal.NewRun{Workflow: j.commands[0], Slug: slug.Make(title), Title: title, Base: j.commit, After: taken, Pins: pins, Next: j.commands[1:]}
	if n.Workflow != planCommand {
		n.BranchPrefix = branchPrefix
	}
	j.run, j.lock, err = a.journal.Begin(n)
	return err
}

// highestNumber looks at branches and run folders, which may have come from
// another clone.
func (a *App) highestNumber(ctx context.Context) (highest int, err error) {
	names, err := a.repo.Branches(ctx, branchPrefix)
	if err != nil {
		return 0, err
	}
	folders, _ := os.ReadDir(filepath.Join(a.repo.Root, status.Folder(""))) // there may be none
	for _, folder := range folders {
		names = append(names, folder.Name())
	}
	for _, name := range names {
		digits, _, _ := strings.Cut(strings.TrimPrefix(name, branchPrefix), "-")
		if n, err := strconv.Atoi(digits); err == nil && len(digits) == 4 {
			highest = max(highest, n)
		}
	}
	return highest, nil
}

package app

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/plan"
)

// PlanRequest is what `tewake plan` is asked for.
type PlanRequest struct {
	Text  string
	Out   string // from the current folder; empty means the default
	Full  bool
	Dirty bool
	OnRed string // for building it
	Implementing
}

// Plan returns the job of a new plan. With --then run, the same run builds it.
func (a *App) Plan(ctx context.Context, req PlanRequest, opts Options) (*Job, error) {
	if strings.TrimSpace(req.Text) == "" && len(req.Implements) == 0 {
		return nil, fault.New("the request is empty").Remedy("Say what to plan, as in `tewake plan \"move sessions to Redis\"`, or give --file.")
	}
	r, title, err := a.request(ctx, RunRequest{Text: req.Text, OnRed: req.OnRed, Implementing: req.Implementing})
	if err != nil {
		return nil, err
	}
	out, err := a.planPath(req.Out)
	if err != nil {
		return nil, err
	}
	r.Plan, r.Approved = plan.Options{Out: out, Full: req.Full, Implements: r.Implements}, true // by the time that it is built
	return a.newRun(ctx, planCommand, r, title, req.Dirty, opts)
}

// userFile returns a name that the user gave from the project's root if it lies
// there, so that the project can move, and otherwise absolute.
func (a *App) userFile(given string) (string, error) {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	path := filepath.Clean(given)
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if inside, outside := filepath.Rel(a.repo.Root, path); outside == nil && filepath.IsLocal(inside) {
		return inside, err
	}
	return path, err
}

// fileOf returns the file that a run of `tewake plan` wrote, if it still holds the
// approved plan, and otherwise "".
func (a *App) fileOf(r *journal.Run, approved string) (string, error) {
	name, err := r.Published(plan.Published)
	if err != nil || !a.holds(name, approved) {
		return "", err
	}
	return name, nil
}

func (a *App) planPath(out string) (string, error) {
	given := cmp.Or(out, filepath.Join(a.repo.Root, plan.DefaultOut))
	const remedy = "Give --out the path of a Markdown file, such as docs/plan.md."
	if info, err := os.Stat(given); err == nil && info.IsDir() || strings.HasSuffix(given, "/") {
		return "", fault.New("%s is a folder", given).Remedy(remedy)
	} else if err != nil && !os.IsNotExist(err) {
		return "", fault.New("the plan cannot be written: %v", err).Remedy(remedy)
	}
	if filepath.Base(given) == plan.DiscussionFile {
		return "", fault.New("%s is the name of the file that is written beside the plan", plan.DiscussionFile).Remedy(remedy)
	}
	return a.userFile(given)
}

// approvedPlan returns what the user approved in a run of `tewake plan`.
func approvedPlan(r *journal.Run) (approved planfile.Plan, err error) {
	stages, err := r.Stages()
	if err != nil {
		return approved, err
	}
	if stages[0].State != journal.Done {
		return approved, fault.New("the plan of %s has not been approved", r.ID).Remedy("See where it stands with `tewake status %d`.", r.Number)
	}
	tasks, err := r.Tasks()
	if err != nil {
		return approved, err
	}
	for _, t := range tasks {
		approved.Tasks = append(approved.Tasks, t.Task)
	}
	approved.Text, err = r.FileText(plan.ApprovedFile)
	return approved, err
}

// takeUpPlan gives an approved plan's run its tasks and its branch. That starts
// from HEAD as it is now, since approval may have taken days.
func (j *Job) takeUpPlan(ctx context.Context, command string) error {
	repo, r := j.app.repo, j.run
	approved, err := approvedPlan(r)
	if err != nil {
		return err
	}
	j.request.Tasks, j.request.PlanText, j.request.Built = approved.Tasks, approved.Text, command == runCommand
	if j.request.PlanFile, err = j.app.fileOf(r, approved.Text); err != nil {
		return err
	}
	now, err := repo.Position(ctx)
	if err != nil {
		return err
	}
	if j.commit = r.Base; now.Commit != j.request.From.Commit { // otherwise the base may hold --dirty files
		j.commit = cmp.Or(now.Commit, r.Base)
	}
	if j.commit, err = j.withDocuments(ctx, j.commit); err != nil {
		return err
	}
	j.request.From = now
	pins, err := j.encode()
	if err != nil {
		return err
	}
	if err := r.Branching(branchPrefix+r.ID, j.commit, pins); err != nil {
		return err
	}
	j.commands = slices.DeleteFunc(j.commands, func(name string) bool { return name == planCommand })
	j.notes = nil
	if err := j.noteMissing(ctx); err != nil {
		return err
	}
	return j.ready(ctx)
}

// noteMissing names the files that an approved plan locates its changes in, and
// that the commit to build on lacks.
func (j *Job) noteMissing(ctx context.Context) error {
	if j.commit == "" {
		return nil
	}
	files, err := j.app.repo.Files(ctx, j.commit)
	if err != nil {
		return err
	}
	var created, missing []string
	for _, t := range j.request.Tasks {
		created = append(created, t.New...)
		for _, l := range t.Landmarks {
			if _, err := fs.Stat(files, l.File); err != nil && !slices.Contains(created, l.File) {
				missing = text.Union(missing, []string{l.File})
			}
		}
	}
	if len(missing) > 0 {
		j.notes = append(j.notes, "the plan was made for files that HEAD does not have (--dirty includes uncommitted ones): "+text.Some(missing))
	}
	return nil
}

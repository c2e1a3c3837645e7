package app

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/run"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// RunRequest is what `tewake run` is asked for.
type RunRequest struct {
	Text        string
	Plan        string // a file, or an earlier run
	Issue       string // its number or its address
	Quick       bool
	Parallelize bool
	Confirm     bool
	OnRed       string
	Dirty       bool // start from the checkout as it is, not from HEAD
	Implementing

	title string // in place of the text's first line
}

// request returns req as the workflow takes it, and the run's title.
func (a *App) request(ctx context.Context, req RunRequest) (r request, title string, err error) {
	// A configuration that cannot be read is reported when the job is made.
	if cfg, err := config.Load(a.repo.Root, knownNames()); err == nil {
		if err := a.learnSecrets(ctx, cfg); err != nil {
			return r, "", err
		}
	}
	r.Request = run.Request{Text: a.masker.String(strings.TrimSpace(req.Text)), Quick: req.Quick, Parallelize: req.Parallelize, Confirm: req.Confirm, OnRed: req.OnRed}
	if options := run.OnRedOptions(); r.OnRed != "" && !slices.Contains(options, r.OnRed) {
		return r, "", fault.New("--on-red: there is no choice %q", r.OnRed).Remedy("Give one of %s.", strings.Join(options, ", "))
	}
	if req.Plan == "" {
		if err := a.pinDesign(&r, req.Implementing); err != nil {
			return r, "", err
		}
		r.Text = cmp.Or(r.Text, r.Documents.Request)
	}
	title = cmp.Or(a.masker.String(req.title), strings.TrimLeft(text.FirstLine(r.Text), "# "))
	if req.Plan == "" {
		if req.Parallelize {
			return r, "", fault.New("--parallelize works on a plan of yours").Remedy("Give --plan too, or leave it out: the planner's own tasks are parallel already.")
		}
		if r.Text == "" {
			return r, "", fault.New("the request is empty").Remedy("Say what to do, as in `tewake run \"add a --verbose flag\"`, or give --file or --plan.")
		}
		if req.Quick {
			r.Tasks = []planfile.Task{{ID: "1", Title: text.Line(title, 72), Description: strings.Join(r.Implements, ", ")}}
		}
		return r, text.Line(title, 200), nil
	}
	if req.Quick {
		return r, "", fault.New("--quick is one task with no plan").Remedy("Leave out --plan, or --quick.")
	}
	given, err := a.readPlan(req.Plan)
	r.Tasks, r.PlanText, r.Approved = given.Tasks, a.masker.String(given.Text), given.approved
	r.PlanFile, r.Text = given.file, cmp.Or(r.Text, given.request, "Carry out the plan in plan.md.")
	for i := range r.Tasks {
		t := &r.Tasks[i]
		t.Title, t.Description, t.DoneWhen = a.masker.String(t.Title), a.masker.String(t.Description), a.masker.String(t.DoneWhen)
	}
	if len(req.Implements) == 0 && len(given.implements) > 0 {
		r.Implements, r.Documents = given.implements, given.documents
	} else if err == nil {
		err = a.pinDesign(&r, req.Implementing)
	}
	if uncovered := steps.Covers(r.Tasks, r.Implements); err == nil && len(r.Tasks) > 0 && uncovered != nil {
		err = fault.New("%s: %v", req.Plan, uncovered).Remedy("Mend the plan, or leave those out of --implements.")
	}
	return r, text.Line(cmp.Or(title, a.masker.String(given.title)), 200), err
}

// givenPlan is what --plan names. It has no tasks if code cannot read it.
type givenPlan struct {
	planfile.Plan
	title      string
	request    string // of the run that it comes from
	approved   bool
	file       string // of the user's, that holds it
	implements []string
	documents  pinnedDesign
}

// readPlan reads the file of that name or, if there is none, that run's plan.
func (a *App) readPlan(name string) (given givenPlan, err error) {
	if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		if r, err := a.find(name); err == nil {
			return a.planOf(r)
		}
	}
	given.Plan, err = ReadPlan(name)
	if unreadable, ok := errors.AsType[*planfile.Unreadable](err); ok {
		given.Text, err = unreadable.Text, nil
	}
	if err == nil {
		given.file, err = a.userFile(name)
	}
	given.title = strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	if heading, ok := strings.CutPrefix(text.FirstLine(given.Text), "# "); ok {
		given.title = heading
	}
	return given, err
}

func (a *App) planOf(r *journal.Run) (given givenPlan, err error) {
	p, err := readPins(r)
	if err != nil {
		return given, err
	}
	given = givenPlan{title: r.Title, request: p.request.Text, approved: p.request.Approved, implements: p.request.Implements, documents: p.request.Documents}
	if r.Workflow == designCommand {
		return given, onlyDesign(r)
	}
	if r.Workflow == planCommand {
		if given.Plan, err = approvedPlan(r); err == nil {
			given.file, err = a.fileOf(r, given.Text)
		}
		return given, err
	}
	if given.Tasks, _, err = status.Tasks(r); err != nil {
		return given, err
	}
	if len(given.Tasks) == 0 {
		return given, fault.New("%s has no plan yet", r.ID).Remedy("See where it stands with `tewake status %d`.", r.Number)
	}
	given.Text, err = r.FileText(run.PlanFile)
	return given, err
}

// resolveFiles turns the partial file names of a user's plan into paths of commit.
func (a *App) resolveFiles(ctx context.Context, tasks []planfile.Task, commit string) ([]planfile.Task, error) {
	if len(tasks) == 0 {
		return nil, nil
	}
	if commit == "" {
		return planfile.Resolve(tasks, nil), nil
	}
	paths, err := a.pathsOf(ctx, commit)
	return planfile.Resolve(tasks, paths), err
}

// ReadPlan reads a plan's file. It needs no repository.
func ReadPlan(name string) (planfile.Plan, error) {
	file, err := os.Open(name)
	if err != nil {
		return planfile.Plan{}, fault.New("read the plan: %v", err).Remedy("Give the path of a Markdown file; --plan also takes an earlier run.")
	}
	defer file.Close() //nolint:errcheck // only read
	return planfile.Read(name, file)
}

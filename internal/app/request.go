package app

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/run"
)

// RunRequest is what `tewake run` is asked for.
type RunRequest struct {
	Text    string
	Plan    string // a file, or an earlier run
	Confirm bool
	OnRed   string
	Dirty   bool // start from the checkout as it is, not from HEAD
}

// request returns req as the workflow takes it, and the run's title.
func (a *App) request(req RunRequest) (r run.Request, title string, err error) {
	r = run.Request{Text: a.masker.String(strings.TrimSpace(req.Text)), Confirm: req.Confirm, OnRed: req.OnRed}
	if options := run.OnRedOptions(); r.OnRed != "" && !slices.Contains(options, r.OnRed) {
		return r, "", fault.New("--on-red: there is no choice %q", r.OnRed).Remedy("Give one of %s.", strings.Join(options, ", "))
	}
	title = strings.TrimLeft(text.FirstLine(r.Text), "# ")
	if req.Plan == "" {
		if r.Text == "" {
			return r, "", fault.New("the request is empty").Remedy("Say what to do, as in `tewake run \"add a --verbose flag\"`, or give --file or --plan.")
		}
		return r, text.Line(title, 200), nil
	}
	plan, planTitle, err := a.readPlan(req.Plan)
	r.Tasks, r.PlanText, r.Text = plan.Tasks, a.masker.String(plan.Text), cmp.Or(r.Text, "Carry out the plan in plan.md.")
	for i := range r.Tasks {
		t := &r.Tasks[i]
		t.Title, t.Description, t.DoneWhen = a.masker.String(t.Title), a.masker.String(t.Description), a.masker.String(t.DoneWhen)
	}
	return r, text.Line(cmp.Or(title, a.masker.String(planTitle)), 200), err
}

// readPlan reads the file of that name or, if there is none, that run's plan.
func (a *App) readPlan(name string) (plan planfile.Plan, title string, err error) {
	if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		if r, err := a.find(name); err == nil {
			if plan.Tasks, _, err = status.Tasks(r); err != nil {
				return plan, "", err
			}
			if len(plan.Tasks) == 0 {
				return plan, "", fault.New("%s has no plan yet", r.ID).Remedy("See where it stands with `tewake status %d`.", r.Number)
			}
			plan.Text, err = r.FileText(run.PlanFile)
			return plan, r.Title, err
		}
	}
	if plan, err = ReadPlan(name); err != nil {
		return plan, "", err
	}
	title = strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	if heading, ok := strings.CutPrefix(text.FirstLine(plan.Text), "# "); ok {
		title = heading
	}
	return plan, title, nil
}

// ReadPlan reads a plan's file. It needs no repository.
func ReadPlan(name string) (planfile.Plan, error) {
	file, err := os.Open(name)
	if err != nil {
		return planfile.Plan{}, fault.New("read the plan: %v", err).Remedy("Give the path of a Markdown file with a table of tasks; --plan also takes an earlier run.")
	}
	defer file.Close() //nolint:errcheck // only read
	return planfile.Read(name, file)
}

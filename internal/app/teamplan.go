package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/plan"
)

// How `tewake team` finds its plan.

// plansFolder is where `tewake team` looks for its plan first.
const plansFolder = ".claude_work/plans"

func (a *App) onlyPlan() (string, error) {
	entries, _ := os.ReadDir(filepath.Join(a.repo.Root, plansFolder)) // most projects have none
	var names []string
	for _, e := range entries {
		if !e.IsDir() && !strings.HasPrefix(e.Name(), ".") && !strings.HasSuffix(e.Name(), "~") {
			names = append(names, plansFolder+"/"+e.Name())
		}
	}
	if _, err := os.Stat(filepath.Join(a.repo.Root, plan.DefaultOut)); err == nil && len(names) == 0 {
		names = []string{plan.DefaultOut}
	}
	switch len(names) {
	case 0:
		return "", fault.New("there is no plan in %s/ or at %s", plansFolder, plan.DefaultOut).
			Remedy("Give one, as in `tewake team plan.md`, or have one written with `tewake plan`.")
	case 1:
		return filepath.Join(a.repo.Root, names[0]), nil
	}
	return "", fault.New("%s/ holds %d plans: %s", plansFolder, len(names), text.Some(names)).Remedy("Name one, as in `tewake team %s`.", names[0])
}

// planOrItsRun returns the run of `tewake plan` that a file stands for, if it is
// that run's plan: approved as it is, or not yet.
func (a *App) planOrItsRun(file string) (string, error) {
	name, err := a.userFile(file)
	if err != nil {
		return "", err
	}
	runs, err := a.runs()
	if err != nil {
		return "", err
	}
	for _, r := range slices.Backward(runs) {
		if r.Workflow != planCommand || r.Cancelled {
			continue
		}
		if published, err := r.Published(plan.Published); err != nil {
			return "", err
		} else if published != name {
			continue
		}
		approved, err := approvedPlan(r)
		if err != nil {
			return "", err
		}
		if r.Branch == "" && a.holds(name, approved.Text) {
			return r.ID, nil
		}
		break
	}
	return file, nil
}

// holds reports whether a file of the user's is the approved plan, to which only
// their comment on approving may have been added.
func (a *App) holds(name, approved string) bool {
	if !filepath.IsAbs(name) {
		name = filepath.Join(a.repo.Root, name)
	}
	onDisk, err := ReadPlan(name)
	if err != nil {
		return false
	}
	rest, ok := strings.CutPrefix(approved, onDisk.Text)
	return ok && strings.Count(strings.TrimSpace(rest), "\n") == 0
}

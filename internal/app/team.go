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
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/plan"
	"github.com/tewake/tewake/internal/workflow/run"
	"github.com/tewake/tewake/internal/workflow/steps"
	"github.com/tewake/tewake/internal/workflow/team"
)

// plansFolder is where `tewake team` looks for its plan first.
const plansFolder = ".claude_work/plans"

// Team returns the job of a standing team. req.Plan is a file, a run that planned,
// or one that built; empty, the project's one plan is looked for.
func (a *App) Team(ctx context.Context, req RunRequest, opts Options) (_ *Job, err error) {
	if _, err := follow(teamCommand, opts.Then); err != nil {
		return nil, err
	}
	if req.Plan == "" {
		if req.Plan, err = a.onlyPlan(); err != nil {
			return nil, err
		}
	}
	if _, err := os.Stat(req.Plan); errors.Is(err, fs.ErrNotExist) {
		if r, err := a.find(req.Plan); err == nil && r.Branch != "" {
			if len(req.Implements) > 0 {
				return nil, fault.New("--implements is for a new run, and %s has begun", r.ID).Remedy("Leave it out: a run keeps its requirements.")
			}
			return a.teamOn(ctx, r.ID, opts)
		}
	} else if req.Plan, err = a.planOrItsRun(req.Plan); err != nil {
		return nil, err
	}
	return a.build(ctx, teamCommand, req, opts)
}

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

// teamOn stands a team on the pull request of a run that has built, shipping it
// first if need be. A team that stands there already goes on.
func (a *App) teamOn(ctx context.Context, ref string, opts Options) (*Job, error) {
	r, stages, err := a.continuable(ref, opts)
	if err != nil {
		return nil, err
	}
	if _, ok := standingTeam(stages); ok {
		return a.Resume(ctx, ref, opts)
	}
	if hadTeam(stages) {
		return nil, fault.New("the team of %s has been disbanded", r.ID).Remedy("Check its branch out and start a new one there, with `tewake team FILE`.")
	}
	p, err := readPins(r)
	if err != nil {
		return nil, err
	}
	shipped := slices.ContainsFunc(stages, func(s journal.Stage) bool { return s.Command == shipCommand && s.State == journal.Done })
	if !shipped || p.request.Release.NoPR || p.request.Release.NoPush || opts.Release != (ReleaseOptions{}) {
		opts.Then = []string{teamCommand}
		return a.ship(ctx, r, opts)
	}
	return a.continuation(ctx, r, p, opts, []string{teamCommand}, func(stages []journal.Stage) ([]journal.Stage, int) {
		return withStage(stages, []string{teamCommand}), len(stages) + 1
	})
}

// standingTeam returns the stage of a run's team, unless it has none or has been disbanded.
func standingTeam(stages []journal.Stage) (journal.Stage, bool) {
	i := slices.IndexFunc(stages, func(s journal.Stage) bool { return s.Command == teamCommand && !s.Over() })
	if i < 0 {
		return journal.Stage{}, false
	}
	return stages[i], true
}

func (j *Job) teamRequest() team.Request {
	replies := j.cast.cfg.Reviews.Replies
	return team.Request{Request: j.releaseRequest(), AskToReply: replies == config.RepliesAsk, Silent: replies == config.RepliesOff}
}

// stand is the stage of a team. One that follows a run has that run's plan, with
// nothing left to build.
func (j *Job) stand(s *engine.Scope) {
	req := j.teamRequest()
	if !j.request.Built {
		team.Stand(s, req, run.Prepare(s, j.request.Request, req.Language))
		return
	}
	team.Stand(s, req, engine.Do(s, "plan", func(*engine.Scope) steps.Plan {
		return steps.Plan{Tasks: j.tasks, Document: req.Plan, Approved: j.request.Approved}
	}))
}

// recall reads the run's plan as it is now, for the stages that follow building.
func (j *Job) recall() error {
	stored, err := j.run.Tasks()
	if err != nil {
		return err
	}
	j.tasks, j.unbuilt = make([]planfile.Task, len(stored)), nil
	for i, t := range stored {
		if j.tasks[i], j.tasks[i].Done = t.Task, true; t.State != journal.TaskDone {
			j.unbuilt = append(j.unbuilt, text.Line(t.Title, 100))
		}
	}
	revised, err := j.run.FileText(team.PlanCopy)
	if err != nil {
		return err
	}
	planned, err := j.run.FileText(run.PlanFile)
	if j.request.PlanFile != "" && j.request.Built { // the team goes by the user's own text
		planned = ""
	}
	j.document = cmp.Or(revised, planned)
	return err
}

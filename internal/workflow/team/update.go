package team

import (
	"context"
	"io/fs"
	"strings"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// How the plan-updater changes the plan.

// planUpdate is the plan-updater's result.
type planUpdate struct {
	role.Account
	Steps []addedStep `json:"steps,omitempty" jsonschema:"Only where the request says that tewake cannot read the plan: the steps that you added."`
}

type addedStep struct {
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
}

// planPath is where the plan-updater finds the plan in its workspace. Agents will
// not write in their own folder of settings.
func (t *team) planPath() string {
	if name := t.req.PlanFile; fs.ValidPath(name) && !strings.HasPrefix(name, ".claude/") && !strings.HasPrefix(name, ".git/") {
		return name
	}
	return "tewake-plan.md"
}

// updatePlan has the plan-updater edit the plan for points, and publishes that to
// the user's file. It returns the updater's account, or "" if the user gave up.
func (t *team) updatePlan(s *engine.Scope, points []point) string {
	name, draft, problem := t.planPath(), t.plan.Document, ""
	for tries := 1; ; tries++ {
		head := s.Head()
		commit := engine.Git(s, "with-plan", text.Digest(head, draft), func(ctx context.Context, repo *git.Repo) (string, error) {
			return s.Pin(repo.WithFiles(ctx, head, map[string]string{name: draft}))
		})
		reply := steps.Seat(t.Desks[planUpdater.Name], planUpdater).Turn(s, engine.Input[planUpdate]{
			Prompt: t.heading(planUpdater.Name) + prompts.Render("update-plan", struct {
				Path, Problem string
				Points        []point
				Readable      bool
			}{name, problem, points, t.readable()}),
			Files: t.plan.Files(), Commit: commit, Writes: engine.Writes{Files: []string{name}},
		})
		if t.confer(s); reply.Skipped {
			return ""
		}
		if draft, problem = t.publish(s, reply, draft); problem == "" {
			return reply.Result.Summary
		}
		if s.Say(journal.Warn, "the updated plan cannot be used: %s", problem); tries%maxRounds == 0 && s.Ask(engine.Question{About: reply.Commit, Question: journal.Question{
			Kind: journal.GateFailure, Options: []string{engine.Retry, engine.Skip}, Text: prompts.Render("update-failed", problem),
		}}).Option == engine.Skip {
			return ""
		}
	}
}

// publish makes the updater's version the plan. Failing that, it returns the
// version to go on from, and why.
func (t *team) publish(s *engine.Scope, reply engine.Reply[planUpdate], before string) (draft, problem string) {
	data, err := fs.ReadFile(s.Files(reply.Commit), t.planPath())
	if err == nil {
		draft, err = text.Decode(t.planPath(), data)
	}
	if err != nil {
		return before, fault.Explain(err)
	}
	if _, problem = t.stepsOf(s, draft, reply.Result.Steps); problem != "" {
		return draft, problem
	}
	if name := t.req.PlanFile; name != "" && !s.Amend(name, t.plan.Document, draft) {
		t.reread(s)
		return t.plan.Document, "the user edited the same lines meanwhile, and the plan is now as they left it"
	}
	t.adopt(s, draft, reply.Result.Steps)
	t.reread(s) // with whatever the user changed elsewhere in it
	return draft, ""
}

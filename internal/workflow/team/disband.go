package team

import (
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// reflection is a member's result in the retrospective.
type reflection struct {
	role.Account
	WentWell []string `json:"went_well,omitempty"`
	Improve  []string `json:"improve,omitempty" jsonschema:"Each a change that the user could make to the plan, the project or its instructions."`
}

type testimony struct {
	Role string
	reflection
}

func specs() []role.Spec {
	return []role.Spec{implementer.Spec, reviewer.Spec, releaseManager.Spec, planUpdater.Spec}
}

// Disband asks each member who worked how it went, wherever the team had got to,
// and writes the retrospective. The branch and the pull request stay.
func Disband(s *engine.Scope, req Request) {
	head, veterans := s.Head(), s.Veterans(Scope)
	var branches []engine.Branch
	all := make([]testimony, len(specs()))
	for i, spec := range specs() {
		at := slices.IndexFunc(veterans, func(v engine.Veteran) bool { return v.Role == spec.Name })
		if at < 0 {
			continue
		}
		if spec.Essential, spec.Talks = false, false; spec.Access == role.Write {
			spec.Access = role.Inspect
		}
		desk := &steps.Desk{Workspace: workspaceOf(spec.Name), Language: req.Language, Conversations: map[string]engine.Conversation{spec.Name: veterans[at].Conversation}}
		branches = append(branches, engine.Branch{Name: "retrospective", Run: func(s *engine.Scope) {
			reply := steps.Seat(desk, role.Role[reflection]{Spec: spec}).Consult(s, engine.Input[reflection]{
				Prompt: prompts.Render("reflect", req.Text), Commit: head,
				Files: []engine.File{{Name: "plan.md", Text: req.Plan}, {Name: "your-turns.md", Text: prompts.Render("turns", veterans[at].Summaries)}},
			})
			if !reply.Skipped {
				all[i] = testimony{spec.Name, reply.Result}
			}
		}})
	}
	engine.All(s, branches...)

	path := s.Report("retrospective.md", prompts.Render("retrospective", struct {
		Title string
		journal.Delivery
		Members []testimony
	}{req.Title, s.Delivery(), slices.DeleteFunc(all, func(t testimony) bool { return t.Role == "" })}))
	s.Say(journal.Good, "the team is disbanded; its retrospective is %s", path)
}

// DisbandOutline returns the roles of Disband, with the turns that each takes.
func DisbandOutline() (shares []steps.Share) {
	for _, spec := range specs() {
		shares = append(shares, steps.Share{Role: spec, Most: 1})
	}
	return shares
}

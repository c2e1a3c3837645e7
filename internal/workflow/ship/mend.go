package ship

import (
	"embed"
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/steps"
)

//go:embed prompts
var embedded embed.FS

var prompts = steps.NewPrompts(embedded)

type mendView struct {
	Request  string
	Evidence []steps.Evidence
	Commands []string
}

// mender has author mend a change. What it edits is checked and reviewed like
// any other work.
func (p *shipping) mender(author role.Spec) steps.Mender {
	var (
		change   *steps.Change
		from     string // the commit before its author's first edit
		purpose  string
		reviewer *steps.Judge
	)
	return func(s *engine.Scope, c *steps.Change) {
		view := mendView{p.Text, c.Evidence, s.Commands(c.Commit)}
		if c != change {
			change, from, purpose, reviewer = c, c.Commit, prompts.Render("judge-mend", view), steps.Appoint(p.desk, steps.CodeReviewer)
		}
		reply := steps.Seat(p.desk, role.Role[role.Edit]{Spec: author}).Turn(s, engine.Input[role.Edit]{
			Prompt: prompts.Render("mend", view), Files: slices.Concat(steps.FilesOf(c.Evidence), p.plan.Files()), Commit: c.Commit, Writes: c.Scope(nil),
		})
		if reply.Skipped {
			return
		}
		if c.Take(reply.Commit, reply.Declared); c.Commit == from || !c.Resolved(s) {
			return
		}
		checks := s.Check(engine.Checks{Commit: c.Commit, Since: c.Stack.Head})
		if c.Evidence = steps.CheckEvidence(checks, "on your change"); !checks.Green() {
			return
		}
		review := reviewer.Read(s, engine.Range{From: from, To: c.Commit}, c.Declared, steps.Submission{Purpose: purpose, Files: p.plan.Files(), Checks: checks})
		if review.HoldsBack() {
			c.Evidence = []steps.Evidence{review.Evidence()}
		}
	}
}

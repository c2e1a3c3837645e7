package plan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// discuss takes the architect's proposal to consensus among the experts.
func (t *team) discuss() {
	t.argue(debate{name: "discussion", author: t.architect, critics: t.experts, present: func() position {
		// The architect may call for more research once before it proposes.
		t.propose()
		if asks := t.proposal.Research; len(asks) > 0 {
			t.study(slices.DeleteFunc(slices.Clone(t.experts), func(m *member) bool {
				return !slices.ContainsFunc(asks, func(ask researchAsk) bool { return ask.Role == m.spec.Name })
			}), asks)
			t.propose()
		}
		return position{t.proposal.Summary, t.proposal.Answers}
	}})
	if t.ledger.heard {
		t.s.Say(journal.Good, "consensus on the approach: no objection is open")
	} else {
		t.s.Remark("nobody judged the approach: all three experts were skipped")
	}
}

func (t *team) propose() {
	b, papers := t.brief(t.architect), t.papers()
	b.Revising = t.proposal.Summary != ""
	t.together("proposal", []*member{t.architect}, func(s *engine.Scope, m *member) {
		seat := steps.Seat(m.desk, playing[proposal](m.spec, "proposal-N.md"))
		t.proposal = seat.Consult(s, engine.Input[proposal]{
			Prompt: prompts.Render("propose", b), Files: papers, Commit: s.Base(), Accept: t.soundProposal,
		}).Result
		seat.File(s, prompts.Render("proposal", t.proposal))
	})
}

func (t *team) soundProposal(p proposal) error {
	problems := t.project.confirm(p.Claims)
	for _, ask := range p.Research {
		if !slices.ContainsFunc(t.experts, func(m *member) bool { return m.spec.Name == ask.Role }) {
			problems = append(problems, fmt.Errorf("%q does no research: ask the %s, the %s or the %s", ask.Role, codeResearcher.Name, dependencyAnalyst.Name, patternExpert.Name))
		}
	}
	return errors.Join(problems...)
}

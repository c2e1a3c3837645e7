package plan

import (
	"errors"
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// research has the three experts study the code at once.
func (t *team) research() {
	t.convened = true
	t.study(t.experts, nil)
}

// study sends experts to the code: for the request, or for what the architect asks.
func (t *team) study(experts []*member, asks []researchAsk) {
	papers := t.papers()
	found := make([]research, len(experts))
	t.together("research", experts, func(s *engine.Scope, m *member) {
		b := t.brief(m)
		for _, ask := range asks {
			if ask.Role == m.spec.Name {
				b.Asks = append(b.Asks, ask.Question)
			}
		}
		seat := steps.Seat(m.desk, playing[research](m.spec, "research-N.md"))
		reply := seat.Consult(s, engine.Input[research]{
			Prompt: prompts.Render("research", b), Files: papers, Commit: s.Base(),
			Accept: func(r research) error { return errors.Join(t.project.confirm(r.Claims)...) },
		})
		if found[slices.Index(experts, m)] = reply.Result; !reply.Skipped {
			seat.File(s, reply.Result.document(m.spec.Name))
		}
	})
	for i, m := range experts {
		m.findings.add(found[i])
	}
}

// add keeps what was found before, since later research only answers questions.
func (r *research) add(more research) {
	if r.Summary == "" {
		r.Summary, r.Report = more.Summary, more.Report
	} else if more.Summary != "" {
		r.Report += "\n\n" + more.Summary + "\n\n" + more.Report
	}
	r.Claims, r.Risks = append(r.Claims, more.Claims...), append(r.Risks, more.Risks...)
}

// document returns "" for an expert that has found nothing yet.
func (r research) document(author string) string {
	if r.Summary == "" && r.Report == "" && len(r.Claims)+len(r.Risks) == 0 {
		return ""
	}
	return steps.Document(author, r.Account) + "\n" + prompts.Render("evidence", r)
}

package team

import (
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// opinion is the reviewer's result on points of feedback.
type opinion struct {
	role.Account
	Verdict role.Verdict `json:"verdict,omitempty" jsonschema:"For an assessment: reject if no point is valid, and otherwise approve."`
	Points  []remark     `json:"points,omitempty" jsonschema:"One for each point."`
}

type remark struct {
	ID      string `json:"id" jsonschema:"The point's, such as P1."`
	Text    string `json:"text" jsonschema:"Your assessment of it, or your answer to it."`
	Invalid bool   `json:"invalid,omitempty" jsonschema:"For an assessment: true if the change that it asks for should not be made."`
}

// on returns what the opinion says of a point, in particular or of all.
func (o opinion) on(id string) remark {
	if i := slices.IndexFunc(o.Points, func(r remark) bool { return r.ID == id }); i >= 0 {
		return o.Points[i]
	}
	return remark{ID: id, Text: o.Summary, Invalid: o.Verdict == role.Reject}
}

func (t *team) consult(s *engine.Scope, request string, points []point) opinion {
	spec, head := reviewer.Spec, s.Head()
	spec.Report = request + "-N.md"
	member := steps.Seat(t.Desks[reviewer.Name], role.Role[opinion]{Spec: spec})
	reply := member.Consult(s, engine.Input[opinion]{
		Prompt: t.heading(reviewer.Name) + prompts.Render(request, workView{Request: t.req.Text, Points: points}),
		Files:  append(t.plan.Files(), steps.RunDiff(s, head)), Commit: head,
	})
	if t.confer(s); !reply.Skipped {
		member.File(s, steps.Document(spec.Name, reply.Result.Account)+"\n"+prompts.Render("remarks", reply.Result.Points))
	}
	return reply.Result
}

// assess returns the points that are to be acted on, with the reviewer's view of
// each. One that it finds invalid is the user's to decide.
func (t *team) assess(s *engine.Scope, points []point) (valid []point) {
	if len(points) == 0 {
		return nil
	}
	result := t.consult(s, "assess", points)
	var doubted []point
	var questions []engine.Question
	for _, p := range points {
		r := result.on(p.ID)
		if p.Assessment = r.Text; !r.Invalid {
			valid = append(valid, p)
			continue
		}
		doubted = append(doubted, p)
		questions = append(questions, engine.Question{Question: journal.Question{
			Kind: journal.Dispute, Options: []string{engine.Skip, "fix"}, Text: prompts.Render("invalid", p),
		}})
	}
	for i, answer := range s.AskAll(questions) {
		if p := doubted[i]; answer.Option != engine.Skip {
			p.Assessment += " The user has decided that it is to be done all the same. " + answer.Text
			valid = append(valid, p)
		}
	}
	return valid
}

package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// rounds is how long the team argues before an objection goes to the user.
const rounds = 3

// debate is one thing that an author defends against critics.
type debate struct {
	name    string // of its scopes, and of the request that its critics get
	author  *member
	critics []*member
	// present has the author write or revise, and returns its position.
	present func() position
	// allAtOnce hears every critic in every round, and not the objectors first.
	allAtOnce bool
}

// argue returns once no objection is open. Approvals are not counted: only an
// objection's author, or the user, can close it.
func (t *team) argue(d debate) {
	for round := 1; ; round++ {
		t.ledger.answer(d.present())
		known := len(t.decisions())

		first := slices.DeleteFunc(slices.Clone(d.critics), func(m *member) bool { return !t.ledger.objects(m.spec.Name) })
		if d.allAtOnce || len(first) == 0 {
			first = d.critics
		}
		others := slices.DeleteFunc(slices.Clone(d.critics), func(m *member) bool { return slices.Contains(first, m) })
		t.hear(d, round, first)
		if t.ledger.agreed() {
			t.hear(d, round, others)
			others = nil
		}
		last := round%rounds == 0
		if last && (t.ledger.unanswered() || len(t.decisions()) > known) {
			t.ledger.answer(d.present()) // no round is left in which the author would hear of it
		}
		if last && !t.ledger.agreed() {
			if t.putToUser(d); t.ledger.agreed() {
				t.hear(d, round, others)
			}
		}
		// What the user said during the round must reach the author too.
		if t.ledger.agreed() && (last || len(t.decisions()) == known) {
			return
		}
	}
}

// hear has critics judge at once, and enters their objections in the ledger.
func (t *team) hear(d debate, round int, critics []*member) {
	papers := t.papers()
	reviews := make([]steps.Review, len(critics))
	t.together(fmt.Sprintf("%s-%d", d.name, round), critics, func(s *engine.Scope, m *member) {
		reviews[slices.Index(critics, m)] = m.judge.Review(s, engine.Input[role.Judgement]{
			Prompt: prompts.Render(d.name, t.brief(m)), Files: papers, Commit: s.Base(),
			Accept: func(j role.Judgement) error { return t.admissible(j, papers) },
		})
	})
	for _, review := range reviews {
		t.ledger.enter(review, d.author.spec.Name, round)
	}
}

// admissible holds a judgement to the rules of the discussion.
func (t *team) admissible(j role.Judgement, papers []engine.File) error {
	var problems []error
	for _, f := range j.Findings {
		if f.Severity == role.High && strings.TrimSpace(f.Remedy) == "" {
			problems = append(problems, fmt.Errorf("the high finding %q has no remedy: an objection must offer one", text.Line(f.Text, 80)))
		}
		proposed := slices.ContainsFunc(papers, func(p engine.File) bool { return strings.Contains(p.Text, f.File) })
		if f.File != "" && !proposed && !t.project.has(f.File) {
			problems = append(problems, fmt.Errorf("a finding cites %s, which is neither in the project nor proposed", f.File))
		}
	}
	return errors.Join(problems...)
}

// putToUser has the user rule on each open objection. One that is upheld stays
// open, for its author to close once it is met.
func (t *team) putToUser(d debate) {
	open := t.ledger.open()
	questions := make([]engine.Question, len(open))
	for i, o := range open {
		questions[i] = engine.Question{About: text.Digest(o.Author, o.Text), Question: journal.Question{
			Kind: journal.Objection, Options: []string{engine.Approve, engine.Revise, engine.Reject}, Text: prompts.Render("standing", o),
		}}
	}
	t.s.Report(DiscussionFile, t.discussion())
	for i, answer := range t.s.AskAll(questions) {
		o := open[i]
		switch answer.Option {
		case engine.Reject:
			t.s.Cancel("the plan was rejected")
		case engine.Approve:
			o.End = overruled
			d.critics[slices.IndexFunc(d.critics, func(m *member) bool { return m.spec.Name == o.Author })].judge.Dismiss(o.finding)
		default:
			o.Upheld = true
		}
		o.Ruling = answer.Text
		t.decide(prompts.Render("objection-"+t.language, o), prompts.Render("ruling-"+t.language, o))
	}
}

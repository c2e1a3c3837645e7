package engine

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
)

// The options that several kinds of question share.
const (
	Approve = "approve"
	Revise  = "revise"
	Reject  = "reject"
	Retry   = "retry"
	Skip    = "skip"
	Abort   = "abort"
)

// Question is something that only a person can settle.
type Question struct {
	journal.Question
	// About is the commit, or a digest of the text, that the answer holds for.
	// For any other, the question is asked anew.
	About string
	// Ahead is an answer that the user gave with a flag.
	Ahead string
}

// Answer is the inbox entry that settled a question.
type Answer = journal.Message

// Ask suspends s until q has an answer. Answers come from the inbox alone,
// which no turn's output can reach.
func (s *Scope) Ask(q Question) Answer {
	x := s.x
	id := journal.Step{Key: s.stepKey(q.stepName()), Input: q.About, Kind: journal.QuestionStep}
	return step(s, id, func(p *pending) Answer {
		s.announce(p)
		asked, err := x.Run.Ask(x.Stage.Seq, id.Key, id.Input, s.masked(q))
		s.must(err)
		answer, ok := s.answerAtHand(asked, q.Ahead)
		if !ok {
			x.show(s.key, journal.Warn, fmt.Sprintf("question %s: %s", asked.ID(), text.FirstLine(asked.Text)))
			x.folder.tasksChanged.Store(true) // a failure shows in the tasks' states
			defer x.folder.tasksChanged.Store(true)
			s.standAside(func() {
				s.await(func() (ok bool, _ suspension) {
					answer, ok = x.answers[asked.Number]
					return ok, suspension{reason: journal.ForQuestion, question: &asked}
				})
			})
		}
		x.show(s.key, journal.Info, fmt.Sprintf("answer to %s (%s): %s", asked.ID(), answer.Channel, strings.TrimSpace(answer.Option+" "+answer.Text)))
		return answer
	})
}

// AskAll puts several questions together, and returns once each has its answer.
func (s *Scope) AskAll(questions []Question) []Answer {
	answers := make([]Answer, len(questions))
	scopes := make([]*Scope, len(questions))
	for i, q := range questions { // here, so that they are numbered in order
		scopes[i] = s.child("question")
		key := path.Join(scopes[i].key, q.stepName(), "1")
		stored, err := s.x.Run.Step(key, q.About)
		if s.must(err); stored.Finished.IsZero() {
			_, err = s.x.Run.Ask(s.x.Stage.Seq, key, q.About, s.masked(q))
			s.must(err)
		}
	}
	s.standAside(func() { s.join(scopes, func(i int, s *Scope) { answers[i] = s.Ask(questions[i]) }) })
	return answers
}

// masked returns q as it is stored and shown.
func (s *Scope) masked(q Question) journal.Question {
	q.Text = s.x.Masker.String(q.Text)
	return q.Question
}

func (q Question) stepName() string { return "ask-" + string(q.Kind) }

// Decide is Ask for a question with the option abort, which it never returns:
// that ends the run for the reason given, and a resumed run asks again.
func (s *Scope) Decide(q Question, whyAborted string) Answer {
	for {
		answer := s.Ask(q)
		if answer.Option != Abort {
			return answer
		}
		s.Abort(whyAborted)
		q.Ahead = ""
	}
}

// answerAtHand returns the answer that needs no waiting: one that is in the
// inbox, or else one that the user gave ahead.
func (s *Scope) answerAtHand(q journal.Question, ahead string) (Answer, bool) {
	given := Answer{Kind: journal.Answer, Question: q.Number, Option: ahead, Channel: journal.ByFlag}
	if ahead == "" && s.x.Yes {
		given.Option, given.Channel = q.Default, journal.ByYes
	}
	if given.Option != "" {
		if err := s.x.Run.Post(given); !errors.Is(err, journal.ErrAnswered) {
			s.must(err)
		}
	}
	answer, err := s.x.Run.AnswerTo(q.Number)
	s.must(err)
	return answer, answer.Seq != 0
}

// Who returns how a question names a role at its work, and the ID of its task.
// task may be nil.
func Who(role string, task *Task) (who, taskID string) {
	if task == nil {
		return "The " + role, ""
	}
	return "The " + role + " of task " + task.ID, task.ID
}

// openingQuestion returns the scope of a question that comes before a stage's first step.
// If the question is not needed, it returns nil and withdraws one that is still open, since
// the user may have removed its cause in place of answering.
func (s *Scope) openingQuestion(name string, needed bool) *Scope {
	key := path.Join(s.x.Scope, name)
	if !needed {
		s.x.Run.Add(journal.Withdraw{Stage: s.x.Stage.Seq, Under: key + "/"})
		return nil
	}
	return &Scope{x: s.x, ctx: s.ctx, key: key}
}

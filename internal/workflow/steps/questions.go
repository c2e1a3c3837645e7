package steps

import (
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
)

// The questions that several workflows ask, and what becomes of a comment on an answer.

// Approval asks whether a plan or a document may stand. Only one that is sound,
// with nothing known against it, is approved by default.
func Approval(text string, sound bool) journal.Question {
	q := journal.Question{Kind: journal.Approval, Options: []string{engine.Approve, engine.Revise, engine.Reject}, Text: text}
	if sound {
		q.Default = engine.Approve
	}
	return q
}

// AskToRetry returns once the user wants another try at a commit that keeps
// failing. If they abort, the run ends for the reason given.
func AskToRetry(s *engine.Scope, commit, text, whyAborted string) engine.Answer {
	q := journal.Question{Kind: journal.GateFailure, Options: []string{engine.Retry, engine.Abort}, Text: text}
	return s.Decide(engine.Question{Question: q, About: commit}, whyAborted)
}

// Note tells every later turn at the desk what the user has settled.
func (d *Desk) Note(question, answer string) {
	d.Decisions = append(d.Decisions, Decision{Question: question, Answer: answer})
}

// NoteComment is Note for the comment of an answer, if it has one.
func (d *Desk) NoteComment(question string, answer engine.Answer) {
	if answer.Text != "" {
		d.Note(question, answer.Text)
	}
}

// Advice returns the comment of an answer, if it has one, for a role's next turn.
func Advice(answer engine.Answer) []Evidence {
	if answer.Text == "" {
		return nil
	}
	return []Evidence{{Gist: "The user says: " + answer.Text}}
}

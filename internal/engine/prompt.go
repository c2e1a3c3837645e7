package engine

import (
	"context"

	"github.com/tewake/tewake/internal/journal"
)

// How the supervisor asks a person at the terminal.

// prompt is a call of Env.Prompt that is under way.
type prompt struct {
	question int
	cancel   context.CancelFunc
	answered chan bool
}

// toPrompt returns the question to put at the terminal. A failure is never
// one: its reports want reading first.
func (w *supervisor) toPrompt(blocked []suspension) *journal.Question {
	if w.Prompt == nil || w.declined {
		return nil
	}
	for _, s := range blocked {
		if s.question != nil && !s.fails() {
			return s.question
		}
	}
	return nil
}

func (w *supervisor) startPrompt(q journal.Question) {
	if w.prompt != nil && w.prompt.question == q.Number {
		return
	}
	w.endPrompt()
	ctx, cancel := context.WithCancel(w.ctx)
	p := &prompt{question: q.Number, cancel: cancel, answered: make(chan bool, 1)}
	w.prompt = p
	go func() { p.answered <- w.Prompt(ctx, q) }()
}

func (w *supervisor) endPrompt() {
	if w.prompt != nil {
		w.prompt.cancel()
		<-w.prompt.answered
		w.prompt = nil
	}
}

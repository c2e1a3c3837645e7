package engine

import (
	"slices"

	"github.com/tewake/tewake/internal/journal"
)

// What the user changes by hand in a workspace.

// Edits returns the user's edits in the workspace that bears the scope's key,
// each once.
func (s *Scope) Edits() []journal.Message {
	edits := step(s, journal.Step{Key: s.stepKey("edits"), Kind: journal.NoteStep}, func(*pending) []journal.Message { return s.newEdits() })
	for _, m := range edits {
		s.lastEdit = m.Seq
	}
	return edits
}

func (s *Scope) newEdits() []journal.Message {
	messages, err := s.x.Run.Inbox(s.lastEdit)
	s.must(err)
	return slices.DeleteFunc(messages, func(m journal.Message) bool { return m.Kind != journal.Edit || m.Option != s.key })
}

// Post is where a role last worked on a task.
type Post struct {
	Conversation
	// Unfinished says that its turn there will go on, with the files as they are.
	Unfinished bool
}

// PostOf returns the zero Post if the role has not begun the task.
func PostOf(r *journal.Run, role, task string) (Post, error) {
	turns, err := r.Steps(journal.TurnStep)
	for _, turn := range slices.Backward(turns) {
		if turn.Role != role || turn.Task != task {
			continue
		}
		var e exchange // a turn's progress has its conversation under the same name
		if err := decodeStep(turn.Key, turn.Data, &e); err != nil || e.Failure != nil {
			return Post{e.Progress.Conversation, true}, err
		}
		return Post{e.Conversation, turn.Finished.IsZero()}, nil
	}
	return Post{}, err
}

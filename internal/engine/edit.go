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

func (s *Scope) newEdits() []journal.Message { return s.editsIn(s.key, s.lastEdit, journal.Edit) }

// EditsOf returns all of the user's edits in the workspace of a graph's node.
func (s *Scope) EditsOf(node string) []journal.Message {
	return step(s, journal.Step{Key: s.stepKey("edits-of"), Input: node, Kind: journal.NoteStep}, func(*pending) []journal.Message {
		return s.editsIn(s.nodeKey(node), 0, journal.Edit, journal.EditInTurn)
	})
}

func (s *Scope) editsIn(workspace string, after int64, kinds ...journal.MessageKind) []journal.Message {
	messages, err := s.x.Run.Inbox(after)
	s.must(err)
	return slices.DeleteFunc(messages, func(m journal.Message) bool { return !slices.Contains(kinds, m.Kind) || m.Option != workspace })
}

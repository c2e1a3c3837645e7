package engine

import (
	"slices"
	"strings"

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

// Post is where a role last worked on a task.
type Post struct {
	Conversation
	// Unfinished says that its turn there will go on, with the files as they are.
	Unfinished bool
	// CutShort says, of those, that the turn did not get to look at the files.
	CutShort bool

	step string
}

// In reports whether the turn was taken inside the scope with that key.
func (p Post) In(scope string) bool { return strings.HasPrefix(p.step, scope+"/") }

// PostOf returns the zero Post if the role has not begun the task. An empty role
// stands for any, and an empty task has no post.
func PostOf(r *journal.Run, role, task string) (Post, error) {
	turns, err := r.Steps(journal.TurnStep)
	for _, turn := range slices.Backward(turns) {
		if turn.Role != role && role != "" || turn.Task != task || task == "" {
			continue
		}
		var e exchange // a turn's progress has its conversation under the same name
		if err := decodeStep(turn.Key, turn.Data, &e); err != nil || e.Failure != nil {
			return Post{Conversation: e.Progress.Conversation, Unfinished: true, step: turn.Key}, err
		}
		if !e.Skipped {
			return Post{e.Conversation, turn.Finished.IsZero(), turn.Finished.IsZero(), turn.Key}, nil
		}
	}
	return Post{}, err
}

package engine

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/tewake/tewake/internal/journal"
)

// step returns the stored outcome of the step that id names, or else calls do
// and stores that. A fresh outcome passes through JSON like a stored one, so a
// workflow cannot tell them apart.
func step[T any](s *Scope, id journal.Step, do func(*pending) T) T {
	s.alive()
	stored, err := s.x.Run.Step(id.Key, id.Input)
	s.must(err)
	if stored.Finished.IsZero() {
		p := &pending{Step: id}
		p.Started, p.Data = time.Now(), stored.Data
		data, err := json.Marshal(do(p))
		s.must(err)
		stored = p.Step
		stored.Finished, stored.Data = time.Now(), data
		if id.Kind == journal.NoteStep {
			s.x.Run.Add(append(p.with, stored)...)
		} else {
			s.must(s.x.Run.Write(append(p.with, stored)...))
		}
	}
	return decode[T](s, stored.Key, stored.Data)
}

// pending is a step that is being carried out.
type pending struct {
	journal.Step // Data is the progress that an earlier try saved
	// with is stored in the same transaction as the outcome.
	with []journal.Entry
}

// announce lets views see that a step is under way.
func (s *Scope) announce(p *pending) { s.x.Run.Add(p.Step) }

func decode[T any](s *Scope, key string, data json.RawMessage) (v T) {
	s.must(decodeStep(key, data, &v))
	return v
}

func decodeStep[T any](key string, data json.RawMessage, v *T) error {
	if len(data) == 0 {
		return nil
	}
	if err := json.Unmarshal(data, v); err != nil {
		return fmt.Errorf("read the stored step %s: %w", key, err)
	}
	return nil
}

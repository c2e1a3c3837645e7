package engine

import (
	"context"
	"testing"

	"github.com/tewake/tewake/internal/journal"
)

func TestAWaitIsStoredBeforeItIsAnnounced(t *testing.T) {
	h := newHarness(t)
	h.env.Prompt = func(ctx context.Context, _ journal.Question) bool { <-ctx.Done(); return false }
	h.env.Waiting = func(announced journal.Standing) {
		if stages, err := h.env.Run.Stages(); err != nil || len(stages) != 1 || stages[0].Standing != announced {
			t.Errorf("announced %+v, while the journal has %+v, %v", announced, stages, err)
		}
		h.answer(Approve)
	}
	h.execute(journal.Done, func(s *Scope) { approval(s, "a") })
}

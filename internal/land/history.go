package land

import (
	"context"
	"fmt"
	"maps"
	"sync"

	"github.com/tewake/tewake/internal/git"
)

// idSet holds IDs of changes. It is shared, and never changed once made.
type idSet map[string]bool

func (s idSet) has(id string) bool { return s[id] }

// history knows which changes have landed. It remembers the answer for one
// head, and for any other asks the ledger and the commits' ancestry.
type history struct {
	repo   *git.Repo
	ledger Ledger

	mu     sync.Mutex
	head   string
	landed idSet
}

// at returns the changes that have landed when the branch is at head.
func (h *history) at(ctx context.Context, head string) (idSet, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if head == h.head {
		return h.landed, nil
	}
	intents, err := h.ledger.Intents()
	if err != nil {
		return nil, fmt.Errorf("read what has landed: %w", err)
	}
	commits := make([]string, len(intents))
	for i, intent := range intents {
		commits[i] = intent.Commit
	}
	reached, err := h.repo.Reachable(ctx, head, commits)
	if err != nil {
		return nil, fmt.Errorf("read what has landed: %w", err)
	}
	h.head, h.landed = head, idSet{}
	for _, intent := range intents {
		if reached[intent.Commit] {
			h.landed[intent.ID] = true
		}
	}
	return h.landed, nil
}

// advance notes that the branch is at head, with intents added to before.
func (h *history) advance(head string, before idSet, intents []Intent) {
	landed := maps.Clone(before)
	for _, intent := range intents {
		landed[intent.ID] = true
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.head, h.landed = head, landed
}

// lastKnown returns the best guess at where a deleted branch was, for the user
// to read. An intent's commit will do, since it is pinned and was checked.
func (h *history) lastKnown() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.head != "" {
		return h.head
	}
	if intents, err := h.ledger.Intents(); err == nil && len(intents) > 0 {
		return intents[len(intents)-1].Commit
	}
	return "COMMIT"
}

package land

import (
	"context"
	"fmt"
	"slices"

	"github.com/tewake/tewake/internal/text"
)

// Stack is where a task starts, or starts again. The task works from Tip, and
// then lands Below followed by its own change, which has Base and Carries.
type Stack struct {
	Head string `json:"head"`
	// Below holds the unlanded changes that merged cleanly, the first on Head
	// and each of the others on the one before.
	Below []Change `json:"below,omitempty"`
	// Base is the commit after Below.
	Base string `json:"base"`
	// Tip is Base with the task's own work, and with every other change from
	// the first that conflicted on. Conflict markers are left in its files.
	Tip string `json:"tip"`
	// Carries holds the IDs of the other changes between Base and Tip.
	Carries []string `json:"carries,omitempty"`
	// Conflicts holds the paths to resolve. A binary file, or one that a side
	// deleted, has no markers to show it.
	Conflicts []string `json:"conflicts,omitempty"`
}

// Stack puts those of below that have not landed on the branch's head, and own
// on top if it is not nil. It pins the result, moves nothing, and does not
// wait for a landing that is under way.
func (q *Queue) Stack(ctx context.Context, below []Change, own *Change) (Stack, error) {
	head, err := q.Head(ctx)
	if err != nil {
		return Stack{}, err
	}
	if len(below) > 0 {
		landed, err := q.history.at(ctx, head)
		if err != nil {
			return Stack{}, err
		}
		below = outstanding(below, func(id string) bool {
			return landed.has(id) || own != nil && slices.Contains(own.ids(), id)
		})
	}

	s := Stack{Head: head, Base: head, Tip: head}
	for _, c := range below {
		if err := q.push(ctx, &s, c); err != nil {
			return Stack{}, err
		}
		if len(s.Conflicts) > 0 {
			s.Carries = text.Union(s.Carries, c.ids())
			continue
		}
		c.Base, c.Commit = s.Base, s.Tip
		s.Below, s.Base = append(s.Below, c), s.Tip
	}
	if own != nil {
		if err := q.push(ctx, &s, *own); err != nil {
			return Stack{}, err
		}
		s.Carries = text.Union(s.Carries, own.Carries)
	}
	if s.Tip != head {
		if err := q.repo.Pin(ctx, q.run, s.Tip); err != nil {
			return Stack{}, err
		}
	}
	return s, nil
}

// push merges c onto s.Tip, conflicts and all.
func (q *Queue) push(ctx context.Context, s *Stack, c Change) error {
	merged, err := mergeOnto(ctx, q.repo, s.Tip, c)
	if err != nil {
		return fmt.Errorf("merge change %s: %w", c.ID, err)
	}
	if c.Base == s.Tip && len(merged.Conflicts) == 0 {
		s.Tip = c.Commit
		return nil
	}
	if s.Tip, err = q.repo.Extend(ctx, s.Tip, merged.Tree, c.Message); err != nil {
		return fmt.Errorf("commit change %s: %w", c.ID, err)
	}
	s.Conflicts = text.Union(s.Conflicts, merged.Conflicts)
	return nil
}

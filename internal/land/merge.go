package land

import (
	"context"
	"fmt"
	"slices"
)

// merge builds b.tip, and leaves in b.requests only those that are part of it.
func (b *batch) merge(ctx context.Context) error {
	b.tip = b.head
	var postponed []*request
	defer func() { b.queue.postpone(postponed) }()

	for i := 0; i < len(b.requests); {
		r := b.requests[i]
		conflicts, err := b.add(ctx, r)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			r.answer <- answer{err: err}
		case len(conflicts) == 0:
			i++
			continue
		case b.tip == b.head:
			r.answer <- answer{landing: Landing{Head: b.head, Conflicts: conflicts}}
		default:
			// The conflict may be with a neighbour that will never land.
			postponed = append(postponed, r)
		}
		b.requests = slices.Delete(b.requests, i, i+1)
	}
	return nil
}

// add puts all of r's changes on the tip, or none if one conflicts.
func (b *batch) add(ctx context.Context, r *request) (conflicts []string, err error) {
	included := func(id string) bool {
		return b.landed.has(id) || slices.ContainsFunc(b.intents, func(i Intent) bool { return i.ID == id })
	}
	repo, tip := b.queue.repo, b.tip
	var ids []string
	for _, c := range outstanding(r.changes, included) {
		merged, err := mergeOnto(ctx, repo, tip, c)
		if err != nil {
			return nil, fmt.Errorf("merge change %s: %w", c.ID, err)
		}
		if len(merged.Conflicts) > 0 {
			return merged.Conflicts, nil
		}
		if c.Merges != "" {
			tip, err = repo.Commit(ctx, merged.Tree, c.Message, tip, c.Merges)
		} else {
			tip, err = repo.Extend(ctx, tip, merged.Tree, c.Message)
		}
		if err != nil {
			return nil, fmt.Errorf("commit change %s: %w", c.ID, err)
		}
		ids = append(ids, c.ids()...)
	}
	// One commit stands for the whole request: an empty change has none of its
	// own, and must not count as landed before the rest.
	for _, id := range ids {
		b.intents = append(b.intents, Intent{ID: id, Commit: tip})
	}
	b.tip = tip
	return nil, nil
}

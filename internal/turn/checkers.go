package turn

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"
)

// checkers hands out slots, each of which stands for the workspaces in which one
// commit is checked. No agent ever works in those, so nothing that one left behind can make a check pass.
type checkers struct {
	size  int64
	turns *semaphore.Weighted

	mu       sync.Mutex
	idle     []string // the last one used is on top, where it is warmest
	made     int
	holders  []string // of the workspaces that have been leased
	reported []string // submodules that are known to stay empty
}

func newCheckers(size int) *checkers {
	return &checkers{size: int64(size), turns: semaphore.NewWeighted(int64(size))}
}

// with calls f with a slot. If alone, no other check runs meanwhile.
func (c *checkers) with(ctx context.Context, alone bool, f func(slot string) error) error {
	weight := int64(1)
	if alone {
		weight = c.size
	}
	if err := c.turns.Acquire(ctx, weight); err != nil {
		return err
	}
	defer c.turns.Release(weight)
	slot := c.take()
	defer c.put(slot)
	return f(slot)
}

func (c *checkers) take() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if last := len(c.idle) - 1; last >= 0 {
		slot := c.idle[last]
		c.idle = c.idle[:last]
		return slot
	}
	c.made++
	return fmt.Sprintf("checks/%d", c.made)
}

func (c *checkers) put(slot string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.idle = append(c.idle, slot)
}

// leased notes a holder whose workspace must be released in the end.
func (c *checkers) leased(holder string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Contains(c.holders, holder) {
		c.holders = append(c.holders, holder)
	}
}

// unreported returns those of submodules that it is given for the first time.
func (c *checkers) unreported(submodules []string) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	news := slices.DeleteFunc(slices.Clone(submodules), func(name string) bool { return slices.Contains(c.reported, name) })
	c.reported = append(c.reported, news...)
	return news
}

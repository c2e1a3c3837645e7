package turn

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"
)

// checkers hands out the holders of the workspaces in which checks run. No
// agent ever works in those, so nothing that one left behind can make a check pass.
type checkers struct {
	size  int64
	turns *semaphore.Weighted

	mu       sync.Mutex
	idle     []string // the last one used is on top, where it is warmest
	made     int
	reported []string // submodules that are known to stay empty
}

func newCheckers(size int) *checkers {
	return &checkers{size: int64(size), turns: semaphore.NewWeighted(int64(size))}
}

// with calls f with a holder. If alone, no other check runs meanwhile.
func (c *checkers) with(ctx context.Context, alone bool, f func(holder string) error) error {
	weight := int64(1)
	if alone {
		weight = c.size
	}
	if err := c.turns.Acquire(ctx, weight); err != nil {
		return err
	}
	defer c.turns.Release(weight)
	holder := c.take()
	defer c.put(holder)
	return f(holder)
}

func (c *checkers) take() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if last := len(c.idle) - 1; last >= 0 {
		holder := c.idle[last]
		c.idle = c.idle[:last]
		return holder
	}
	c.made++
	return fmt.Sprintf("checks/%d", c.made)
}

func (c *checkers) put(holder string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.idle = append(c.idle, holder)
}

// unreported returns those of submodules that it is given for the first time.
func (c *checkers) unreported(submodules []string) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	news := slices.DeleteFunc(slices.Clone(submodules), func(name string) bool { return slices.Contains(c.reported, name) })
	c.reported = append(c.reported, news...)
	return news
}

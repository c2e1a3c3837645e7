package git

import "sync"

// cache remembers facts about objects, which never change. It forgets the
// oldest when their weights add up to more than limit, but never the newest.
type cache[V any] struct {
	limit int

	mu     sync.Mutex
	values map[string]V
	order  []weighed
	total  int
}

type weighed struct {
	key    string
	weight int
}

func (c *cache[V]) get(key string) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	value, ok := c.values[key]
	return value, ok
}

func (c *cache[V]) put(key string, value V, weight int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, ok := c.values[key]; ok {
		return
	}
	for c.total += weight; c.total > c.limit && len(c.order) > 0; c.order = c.order[1:] {
		c.total -= c.order[0].weight
		delete(c.values, c.order[0].key)
	}
	if c.values == nil {
		c.values = map[string]V{}
	}
	c.values[key] = value
	c.order = append(c.order, weighed{key, weight})
}

package fleet

import (
	"context"
	"slices"
	"sync"
)

// roster decides which worker does what. It is safe for concurrent use.
type roster struct {
	mu      sync.Mutex
	members []*member
	byName  map[string]*member
	changed chan struct{} // closed and replaced at each change
	flying  int
	waiting map[string]int // by agent
}

func newRoster() *roster {
	return &roster{byName: map[string]*member{}, changed: make(chan struct{}), waiting: map[string]int{}}
}

func (r *roster) change(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f()
	close(r.changed)
	r.changed = make(chan struct{})
}

func (r *roster) member(name string) *member {
	if r.byName[name] == nil {
		r.byName[name] = &member{Offer: Offer{Name: name}, holders: map[string]bool{}}
		r.members = append(r.members, r.byName[name])
	}
	return r.byName[name]
}

func (r *roster) known(name string) (Offer, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if m := r.byName[name]; m != nil && m.present {
		return m.Offer, true
	}
	return Offer{}, false
}

// update makes those the workers that are present.
func (r *roster) update(offers []Offer) {
	r.change(func() {
		for _, m := range r.members {
			m.present = false
		}
		for _, offer := range offers {
			m := r.member(offer.Name)
			m.Offer, m.present = offer, true
		}
	})
}

// doubt sets a worker aside until an update confirms it anew.
func (r *roster) doubt(name string) { r.change(func() { r.member(name).present = false }) }

// take waits for a worker for n, which must be given back.
func (r *roster) take(ctx context.Context, n need) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.waiting[n.agent]++
	defer func() {
		if r.waiting[n.agent]--; r.waiting[n.agent] == 0 {
			delete(r.waiting, n.agent)
		}
	}()
	for {
		if m := r.choose(n); m != nil {
			r.occupy(m, n)
			return m.Name, nil
		}
		changed := r.changed
		r.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		if r.mu.Lock(); ctx.Err() != nil {
			return "", ctx.Err()
		}
	}
}

// choose spreads holders evenly, since a task's later turns follow its first.
func (r *roster) choose(n need) (best *member) {
	if !r.serves(n) {
		n.shunned = nil
	}
	if home := r.byName[n.home]; home != nil && home.can(n) {
		return home
	}
	var least float64
	for _, m := range r.members {
		busy, most := m.load(n)
		if !m.can(n) || *busy >= most {
			continue
		}
		if m.holders[n.holder] { // its workspace is warm
			return m
		}
		share := float64(*busy) / float64(most)
		if n.agent != "" {
			share += float64(len(m.holders)) / float64(most)
		}
		if best == nil || share < least {
			best, least = m, share
		}
	}
	return best
}

func (r *roster) serves(n need) bool {
	return slices.ContainsFunc(r.members, func(m *member) bool { return m.can(n) })
}

// resume is take for work that a worker has already.
func (r *roster) resume(name string, n need) { r.change(func() { r.occupy(r.member(name), n) }) }

func (r *roster) occupy(m *member, n need) {
	busy, _ := m.load(n)
	*busy++
	if r.flying++; n.holder != "" {
		m.holders[n.holder] = true
	}
}

func (r *roster) giveBack(name string, n need) {
	r.change(func() {
		busy, _ := r.member(name).load(n)
		*busy--
		r.flying--
	})
}

// evict returns the present workers on which holder has a workspace, or all for no holder.
func (r *roster) evict(holder string) (names []string) {
	r.change(func() {
		for _, m := range r.members {
			if m.present && (holder == "" || m.holders[holder]) {
				names = append(names, m.Name)
			}
			delete(m.holders, holder)
		}
	})
	return names
}

func (r *roster) jobs() (total int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.members {
		if m.present {
			total += m.Jobs
		}
	}
	return total
}

// needed reports whether any work is in flight or waits for a worker.
func (r *roster) needed() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.flying+len(r.waiting) > 0
}

// unserved returns an agent that work waits for and no worker has, while no work
// is in flight. It is empty for a check.
func (r *roster) unserved() (agent string, found bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for name := range r.waiting {
		if r.flying == 0 && name >= agent && !r.serves(need{agent: name}) {
			agent, found = name, true
		}
	}
	return agent, found
}

package fleet

import (
	"context"
	"fmt"
	"sync"
)

type holding struct{ run, holder string }

// leases is who has which of a worker's workspaces, and who works there now. It
// ends with the process, as the conversations do.
type leases struct {
	mu        sync.Mutex
	held      map[holding]string
	taken     map[string]bool
	occupants map[holding]*occupant
}

type occupant struct {
	stop context.CancelFunc
	left chan struct{}
}

func newLeases() *leases {
	return &leases{held: map[holding]string{}, taken: map[string]bool{}, occupants: map[holding]*occupant{}}
}

// Lease implements workspace.Leases.
func (l *leases) Lease(run, holder, kind string) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	h := holding{run, holder}
	for n := 1; l.held[h] == ""; n++ {
		if name := fmt.Sprintf("%s-%d", kind, n); !l.taken[name] {
			l.held[h], l.taken[name] = name, true
		}
	}
	return l.held[h], nil
}

// Release implements workspace.Leases.
func (l *leases) Release(run, holder string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.taken, l.held[holding{run, holder}])
	delete(l.held, holding{run, holder})
	return nil
}

func (l *leases) holders(run string) (all []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for h := range l.held {
		if h.run == run {
			all = append(all, h.holder)
		}
	}
	return all
}

// occupy returns once earlier work for the holder has ended. It stops that work:
// a coordinator sends more only after giving up on it, which it may not have heard.
func (l *leases) occupy(ctx context.Context, run, holder string) (_ context.Context, leave func()) {
	h, own := holding{run, holder}, &occupant{left: make(chan struct{})}
	ctx, own.stop = context.WithCancel(ctx)
	l.mu.Lock()
	earlier := l.occupants[h]
	l.occupants[h] = own
	l.mu.Unlock()
	if earlier != nil {
		earlier.stop()
		<-earlier.left
	}
	return ctx, func() {
		own.stop()
		close(own.left)
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.occupants[h] == own {
			delete(l.occupants, h)
		}
	}
}

// clear stops all of a run's work, and returns once it has ended.
func (l *leases) clear(run string) {
	var all []*occupant
	l.mu.Lock()
	for h, o := range l.occupants {
		if h.run == run {
			o.stop()
			all = append(all, o)
		}
	}
	l.mu.Unlock()
	for _, o := range all {
		<-o.left
	}
}

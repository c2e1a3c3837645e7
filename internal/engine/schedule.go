package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/tewake/tewake/internal/glob"
)

// vertex is a graph's node, as its schedule knows it.
type vertex struct {
	files    []string
	begun    bool // in an earlier execution
	finished bool
	stop     context.CancelFunc // while it is under way

	position   int
	dependents []*vertex
	blockers   int // how many it still waits for
	height     int // the length of the longest path from it
}

// schedule decides which nodes run. It is used under execution.mu.
type schedule struct {
	capacity func() int
	seats    int // its last answer
	vertices map[string]*vertex

	left    int
	ready   []*vertex // in the order in which they should start
	running []*vertex
	settled bool // admit has nothing new to find
}

// arrange makes order the nodes to run, each after those that after names for it.
func (g *schedule) arrange(order []*vertex, after [][]string) {
	g.left, g.ready, g.settled = 0, nil, false
	for i, v := range order {
		v.position, v.dependents, v.blockers, v.height = i, nil, 0, 0
	}
	for i, v := range order {
		for _, name := range after[i] {
			if blocker := g.vertices[name]; !blocker.finished && !v.finished && v.stop == nil {
				blocker.dependents = append(blocker.dependents, v)
				v.blockers++
			}
		}
	}
	for _, v := range order {
		if v.measure(); !v.finished {
			g.left++
		}
	}
	for _, v := range order {
		if !v.finished && v.stop == nil && v.blockers == 0 {
			g.enqueue(v)
		}
	}
}

func (v *vertex) measure() int {
	if v.height == 0 {
		for _, dependent := range v.dependents {
			v.height = max(v.height, dependent.measure())
		}
		v.height++
	}
	return v.height
}

func (g *schedule) enqueue(v *vertex) {
	at, _ := slices.BinarySearchFunc(g.ready, v, func(a, b *vertex) int {
		if a.begun != b.begun { // work under way keeps its claim on its files
			if a.begun {
				return -1
			}
			return 1
		}
		return cmp.Or(cmp.Compare(b.height, a.height), cmp.Compare(a.position, b.position))
	})
	g.ready = slices.Insert(g.ready, at, v)
}

// admit seats the ready nodes that can start now, and returns them.
func (g *schedule) admit() (admitted []*vertex) {
	seats := g.capacity()
	if g.settled && seats == g.seats {
		return nil
	}
	g.settled, g.seats = true, seats
	g.ready = slices.DeleteFunc(g.ready, func(v *vertex) bool {
		ok := g.sit(v)
		if ok {
			admitted = append(admitted, v)
		}
		return ok
	})
	return admitted
}

func (g *schedule) sit(v *vertex) bool {
	if len(g.running) >= g.seats || slices.ContainsFunc(g.running, func(other *vertex) bool { return glob.Overlap(v.files, other.files) }) {
		return false
	}
	g.running = append(g.running, v)
	return true
}

func (g *schedule) leave(v *vertex) {
	g.running = slices.DeleteFunc(g.running, func(other *vertex) bool { return other == v })
	g.settled = false
}

func (g *schedule) finish(v *vertex) {
	v.finished = true
	g.left--
	for _, dependent := range v.dependents {
		if dependent.blockers--; dependent.blockers == 0 {
			g.enqueue(dependent)
		}
	}
}

// seat is a running node's place in its schedule.
type seat struct {
	schedule *schedule
	vertex   *vertex
}

// standAside calls wait with the scope's seat, if it has one, free for others.
func (s *Scope) standAside(wait func()) {
	if s.seat == nil {
		wait()
		return
	}
	s.x.change(func() { s.seat.schedule.leave(s.seat.vertex) })
	wait()
	s.await(func() (bool, suspension) { return s.seat.schedule.sit(s.seat.vertex), suspension{} })
}

package engine

import (
	"cmp"
	"slices"

	"github.com/tewake/tewake/internal/glob"
)

// Node is a piece of work in a Graph.
type Node struct {
	Name  string   // of its scope
	After []int    // the nodes that must have returned first; no cycles
	Files []string // nodes whose files overlap do not run at the same time
}

// Graph calls f, as Do would, for each node the moment it can start, and
// returns what each gave. f is handed the outcomes of the node's After.
//
// As many nodes run as turns may, the longest remaining path first. A node that
// waits for an answer lets others take its place and its files meanwhile. The
// order is not journalled: a resumed run schedules what is left afresh.
func Graph[T any](s *Scope, nodes []Node, f func(s *Scope, node int, after []T) T) []T {
	g := newSchedule(nodes, s.x.Config.Jobs)
	outcomes := make([]T, len(nodes))
	scopes := make([]*Scope, len(nodes))
	finished := make([]bool, len(nodes))
	for i, node := range nodes {
		scopes[i] = s.child(node.Name)
		scopes[i].seat = &seat{g, i}
		stored, err := s.x.Run.Step(scopes[i].key, "")
		s.must(err)
		if finished[i] = !stored.Finished.IsZero(); finished[i] {
			outcomes[i] = decode[T](s, stored.Key, stored.Data)
			continue
		}
		g.begun[i], err = s.x.Run.Begun(scopes[i].key)
		s.must(err)
	}
	g.start(finished)

	for {
		var admitted []int
		s.await(func() (bool, suspension) {
			admitted = g.admit()
			return len(admitted) > 0 || g.left == 0, suspension{}
		})
		if len(admitted) == 0 {
			return outcomes
		}
		for _, i := range admitted {
			after := make([]T, len(nodes[i].After))
			for k, j := range nodes[i].After {
				after[k] = outcomes[j]
			}
			s.x.spawn(scopes[i], func(s *Scope) {
				outcomes[i] = Once(s, func(s *Scope) T { return f(s, i, after) })
			}, func() { g.finish(i) })
		}
	}
}

// schedule decides which nodes run. Once started, it is used under execution.mu.
type schedule struct {
	nodes      []Node
	seats      int
	dependents [][]int
	height     []int  // the length of the longest path from each node
	begun      []bool // in an earlier execution
	blockers   []int  // how many each node still waits for

	left    int
	ready   []int // in the order in which they should start
	running []int
	settled bool // admit has nothing new to find
}

func newSchedule(nodes []Node, seats int) *schedule {
	n := len(nodes)
	g := &schedule{nodes: nodes, seats: seats, dependents: make([][]int, n), height: make([]int, n), begun: make([]bool, n), blockers: make([]int, n)}
	for i, node := range nodes {
		for _, j := range node.After {
			g.dependents[j] = append(g.dependents[j], i)
		}
	}
	var measure func(i int) int
	measure = func(i int) int {
		if g.height[i] == 0 {
			for _, j := range g.dependents[i] {
				g.height[i] = max(g.height[i], measure(j))
			}
			g.height[i]++
		}
		return g.height[i]
	}
	for i := range nodes {
		measure(i)
	}
	return g
}

func (g *schedule) start(finished []bool) {
	for i, node := range g.nodes {
		if finished[i] {
			continue
		}
		g.left++
		for _, j := range node.After {
			if !finished[j] {
				g.blockers[i]++
			}
		}
		if g.blockers[i] == 0 {
			g.enqueue(i)
		}
	}
}

func (g *schedule) enqueue(i int) {
	at, _ := slices.BinarySearchFunc(g.ready, i, func(a, b int) int {
		if g.begun[a] != g.begun[b] { // work under way keeps its claim on its files
			if g.begun[a] {
				return -1
			}
			return 1
		}
		return cmp.Or(cmp.Compare(g.height[b], g.height[a]), cmp.Compare(a, b))
	})
	g.ready = slices.Insert(g.ready, at, i)
}

// admit seats the ready nodes that can start now, and returns them.
func (g *schedule) admit() (admitted []int) {
	if g.settled {
		return nil
	}
	g.settled = true
	g.ready = slices.DeleteFunc(g.ready, func(i int) bool {
		ok := g.sit(i)
		if ok {
			admitted = append(admitted, i)
		}
		return ok
	})
	return admitted
}

func (g *schedule) sit(i int) bool {
	if len(g.running) >= g.seats || slices.ContainsFunc(g.running, func(j int) bool { return glob.Overlap(g.nodes[i].Files, g.nodes[j].Files) }) {
		return false
	}
	g.running = append(g.running, i)
	return true
}

func (g *schedule) leave(i int) {
	g.running = slices.DeleteFunc(g.running, func(j int) bool { return j == i })
	g.settled = false
}

func (g *schedule) finish(i int) {
	g.leave(i)
	g.left--
	for _, j := range g.dependents[i] {
		if g.blockers[j]--; g.blockers[j] == 0 {
			g.enqueue(j)
		}
	}
}

// seat is a running node's place in its schedule.
type seat struct {
	schedule *schedule
	node     int
}

// standAside calls wait with the scope's seat, if it has one, free for others.
func (s *Scope) standAside(wait func()) {
	if s.seat == nil {
		wait()
		return
	}
	s.x.change(func() { s.seat.schedule.leave(s.seat.node) })
	wait()
	s.await(func() (bool, suspension) { return s.seat.schedule.sit(s.seat.node), suspension{} })
}

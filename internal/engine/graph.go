package engine

import (
	"context"
	"path"
	"slices"

	"github.com/tewake/tewake/internal/journal"
)

// Node is a piece of work in a Graph.
type Node[T any] struct {
	Name  string   // of its scope, for the life of the graph
	After []string // the nodes that must have returned first; no cycles
	Files []string // nodes whose files overlap do not run at the same time
	// Run is called as Do would call it, with the outcomes of After.
	Run func(s *Scope, after []T) T
}

// Graph runs each node the moment it can start, and can be given other nodes
// while it does.
//
// As many nodes run as turns may, the longest remaining path first. A node that
// waits for an answer lets others take its place and its files meanwhile. The
// order is not journalled: a resumed run schedules what is left afresh.
type Graph[T any] struct {
	s     *Scope
	halts func(T) bool
	nodes []Node[T]

	// The rest is used under execution.mu.
	schedule
	outcomes map[string]T
	halted   map[string]T
}

// NewGraph returns a graph with no nodes. An outcome that halts interrupts it.
func NewGraph[T any](s *Scope, halts func(T) bool) *Graph[T] {
	return &Graph[T]{
		s: s, halts: halts, outcomes: map[string]T{}, halted: map[string]T{},
		schedule: schedule{capacity: s.x.jobs, vertices: map[string]*vertex{}},
	}
}

// Set gives the graph its nodes. One that is under way and no longer among them
// is stopped, with its turn and its checks. The others are not disturbed.
func (g *Graph[T]) Set(nodes []Node[T]) {
	g.nodes = nodes
	names := map[string]bool{}
	for _, n := range nodes {
		names[n.Name] = true
	}
	var stopping []*vertex
	g.s.x.change(func() {
		for name, v := range g.vertices {
			if !names[name] && v.stop != nil {
				v.stop()
				stopping = append(stopping, v)
			}
		}
	})
	g.s.await(func() (bool, suspension) {
		return !slices.ContainsFunc(stopping, func(v *vertex) bool { return v.stop != nil }), suspension{}
	})
}

// Interruption is why a graph has returned before its end. It is stored.
type Interruption[T any] struct {
	Feedback []journal.Message `json:"feedback,omitempty"`
	Halted   map[string]T      `json:"halted,omitempty"` // by node
}

// Run returns each node's outcome once all have one. If feedback comes or a node
// halts, it returns that instead, and the caller must Set the nodes without those
// that halted. Until the next Run, nodes that are under way go on and none starts.
func (g *Graph[T]) Run() (map[string]T, *Interruption[T]) {
	const name = "interruption"
	s := g.s
	stored, err := s.x.Run.Step(s.peekKey(name), "")
	s.must(err)
	var in Interruption[T]
	if stored.Finished.IsZero() {
		if in = g.run(); len(in.Feedback)+len(in.Halted) == 0 {
			return g.outcomes, nil
		}
	}
	return nil, new(step(s, journal.Step{Key: s.stepKey(name), Kind: journal.ReceiveStep}, func(*pending) Interruption[T] { return in }))
}

func (g *Graph[T]) run() (in Interruption[T]) {
	s, x := g.s, g.s.x
	heard, err := x.Run.Heard()
	s.must(err)
	g.load()
	for {
		var admitted []*vertex
		var starts []func()
		s.await(func() (bool, suspension) {
			if in.Feedback = x.feedbackAfter(heard); len(in.Feedback)+len(g.halted) > 0 {
				in.Halted, g.halted = g.halted, map[string]T{}
				return true, suspension{}
			}
			for admitted = g.admit(); len(starts) < len(admitted); {
				starts = append(starts, g.starter(admitted[len(starts)]))
			}
			return len(admitted) > 0 || g.left == 0, suspension{}
		})
		if len(admitted) == 0 {
			return in
		}
		for _, start := range starts {
			start()
		}
	}
}

// load schedules the nodes, with what the journal has of those that are new to it.
func (g *Graph[T]) load() {
	s := g.s
	fresh, stored := map[string]*vertex{}, map[string]T{}
	for _, n := range g.nodes {
		key := s.nodeKey(n.Name)
		step, err := s.x.Run.Step(key, "")
		s.must(err)
		v := &vertex{files: n.Files, finished: !step.Finished.IsZero()}
		if fresh[n.Name] = v; v.finished {
			stored[n.Name] = decode[T](s, key, step.Data)
		} else {
			v.begun, err = s.x.Run.Begun(key)
			s.must(err)
		}
	}
	s.x.change(func() {
		order, after := make([]*vertex, len(g.nodes)), make([][]string, len(g.nodes))
		clear(g.halted)
		for i, n := range g.nodes {
			if v := g.vertices[n.Name]; v == nil || v.stop == nil && !v.finished {
				if g.vertices[n.Name] = fresh[n.Name]; fresh[n.Name].finished {
					g.outcomes[n.Name] = stored[n.Name]
				}
			}
			if order[i], after[i] = g.vertices[n.Name], n.After; order[i].finished && g.halts(g.outcomes[n.Name]) {
				g.halted[n.Name] = g.outcomes[n.Name]
			}
		}
		g.arrange(order, after)
	})
}

// starter is called under the lock, and what it returns outside it.
func (g *Graph[T]) starter(v *vertex) func() {
	n := g.nodes[v.position]
	after := make([]T, len(n.After))
	for i, name := range n.After {
		after[i] = g.outcomes[name]
	}
	scope := &Scope{x: g.s.x, key: g.s.nodeKey(n.Name), seat: &seat{&g.schedule, v}}
	scope.ctx, v.stop = context.WithCancel(g.s.ctx)
	var outcome *T
	return func() {
		g.s.x.spawn(scope, func(s *Scope) {
			outcome = new(Once(s, func(s *Scope) T { return n.Run(s, after) }))
		}, func() {
			v.stop()
			v.stop = nil
			if g.leave(v); outcome == nil {
				return
			}
			if g.outcomes[n.Name] = *outcome; g.halts(*outcome) {
				g.halted[n.Name] = *outcome
			}
			g.finish(v)
		})
	}
}

// Drop closes the questions of a node that will not run again, and frees the
// workspace that bears its key.
func (s *Scope) Drop(node string) {
	key := s.nodeKey(node)
	s.note("drop", node, func(p *pending) {
		s.Release(key)
		p.with = append(p.with, journal.Withdraw{Stage: s.x.Stage.Seq, Under: key + "/"})
	})
}

func (s *Scope) nodeKey(node string) string { return path.Join(s.key, node) }

package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tewake/tewake/internal/journal"
)

func TestGraphKeepsOrderFilesAndJobsAndLeavesNoSeatIdle(t *testing.T) {
	for seed := range uint64(10) {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			nodes, takes := make([]Node[int], 25), make([]time.Duration, 25)
			after := make([][]int, 25)
			for i := range nodes {
				nodes[i].Name, takes[i] = fmt.Sprint("n", i), time.Duration(1+random.IntN(9))*10*time.Millisecond
				if file := random.IntN(8); file < 3 {
					nodes[i].Files = []string{fmt.Sprint("file", file)}
				}
				for j := range i {
					if random.IntN(12) == 0 {
						nodes[i].After, after[i] = append(nodes[i].After, nodes[j].Name), append(after[i], j)
					}
				}
			}
			h := newHarness(t)
			h.env.Config.Jobs = 3

			var mu sync.Mutex
			began, ended := make([]time.Time, len(nodes)), make([]time.Time, len(nodes))
			for i := range nodes {
				nodes[i].Run = func(s *Scope, handed []int) int {
					if !slices.Equal(handed, after[i]) {
						t.Errorf("seed %d: node %d was handed %v, want %v", seed, i, handed, after[i])
					}
					start := time.Now()
					s.sleep(takes[i])
					mu.Lock()
					defer mu.Unlock()
					began[i], ended[i] = start, time.Now()
					return i
				}
			}
			h.execute(journal.Done, func(s *Scope) { runGraph(s, nodes) })

			for _, now := range slices.Concat(began, ended) {
				var running []int
				for i := range nodes {
					if !began[i].After(now) && ended[i].After(now) {
						running = append(running, i)
					}
				}
				for i, node := range nodes {
					blocked := slices.ContainsFunc(after[i], func(j int) bool { return ended[j].After(now) }) ||
						slices.ContainsFunc(running, func(j int) bool { return j != i && node.Files != nil && slices.Equal(node.Files, nodes[j].Files) })
					if slices.Contains(running, i) && (blocked || len(running) > 3) {
						t.Fatalf("seed %d: node %d ran among %v", seed, i, running)
					}
					if began[i].After(now) && !blocked && len(running) < 3 {
						t.Fatalf("seed %d: node %d waited beside only %v", seed, i, running)
					}
				}
			}
		})
	}
}

func TestAResumedGraphGoesOnWithWhatItHadBegun(t *testing.T) {
	h := newHarness(t)
	h.env.Config.Jobs, h.env.Config.Budget.Turns = 1, 1
	twice := func(s *Scope, _ []string) string { return work(s, "a") + work(s, "a") }
	nodes := []Node[string]{{Name: "begun", Run: twice}}
	workflow := func(s *Scope) { runGraph(s, nodes) }
	h.execute(journal.Waiting, workflow)

	// By the length of its path alone, "long" would go first.
	nodes = append(nodes, Node[string]{Name: "long", Run: twice}, Node[string]{Name: "longer", After: []string{"long"}, Run: twice})
	h.env.Config.Budget.Turns = 2
	_, taken := h.execute(journal.Waiting, workflow)
	wantTurns(t, taken, "begun/worker/2")
}

func runGraph[T any](s *Scope, nodes []Node[T]) {
	g := NewGraph(s, func(T) bool { return false })
	g.Set(nodes)
	g.Run()
}

func TestStoppedNodesGiveBackTheirSeatsAndTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHarness(t)
		h.env.Config.Jobs = 2
		kept := Node[string]{Name: "kept", Run: func(s *Scope, _ []string) string {
			s.sleep(time.Minute)
			return work(s, "a")
		}}
		_, taken := h.execute(journal.Done, func(s *Scope) {
			g := NewGraph(s, func(string) bool { return false })
			g.Set([]Node[string]{kept, {Name: "asks", Run: func(s *Scope, _ []string) string {
				approval(s, "a")
				return work(s, "a")
			}}, {Name: "sleeps", Run: func(s *Scope, _ []string) string {
				s.must(s.x.Run.Post(journal.Message{Kind: journal.Feedback, Text: "stop"}))
				s.sleep(time.Hour)
				return work(s, "a")
			}}})
			if _, in := g.Run(); in == nil || in.Feedback[0].Text != "stop" {
				t.Errorf("interrupted by %v", in)
			}
			g.Set([]Node[string]{kept, {Name: "new", Run: func(s *Scope, _ []string) string { return work(s, "b") }}})
			if outcomes, _ := g.Run(); outcomes["kept"] != "at a" {
				t.Errorf("outcomes: %v", outcomes)
			}
		})
		wantTurns(t, taken, "kept/worker/1", "new/worker/1")
	})
}

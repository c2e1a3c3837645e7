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
			nodes, takes := make([]Node, 25), make([]time.Duration, 25)
			for i := range nodes {
				nodes[i].Name, takes[i] = fmt.Sprint("n", i), time.Duration(1+random.IntN(9))*10*time.Millisecond
				if file := random.IntN(8); file < 3 {
					nodes[i].Files = []string{fmt.Sprint("file", file)}
				}
				for j := range i {
					if random.IntN(12) == 0 {
						nodes[i].After = append(nodes[i].After, j)
					}
				}
			}
			h := newHarness(t)
			h.env.Config.Jobs = 3

			var mu sync.Mutex
			began, ended := make([]time.Time, len(nodes)), make([]time.Time, len(nodes))
			h.execute(journal.Done, func(s *Scope) {
				Graph(s, nodes, func(s *Scope, i int, after []int) int {
					if !slices.Equal(after, nodes[i].After) && len(after) > 0 {
						t.Errorf("seed %d: node %d was handed %v, want %v", seed, i, after, nodes[i].After)
					}
					start := time.Now()
					s.sleep(takes[i])
					mu.Lock()
					defer mu.Unlock()
					began[i], ended[i] = start, time.Now()
					return i
				})
			})

			for _, now := range slices.Concat(began, ended) {
				var running []int
				for i := range nodes {
					if !began[i].After(now) && ended[i].After(now) {
						running = append(running, i)
					}
				}
				for i, node := range nodes {
					blocked := slices.ContainsFunc(node.After, func(j int) bool { return ended[j].After(now) }) ||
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
	nodes := []Node{{Name: "begun"}}
	workflow := func(s *Scope) {
		Graph(s, nodes, func(s *Scope, _ int, _ []string) string { return work(s, "a") + work(s, "a") })
	}
	h.execute(journal.Waiting, workflow)

	// By the length of its path alone, "long" would go first.
	nodes = append(nodes, Node{Name: "long"}, Node{Name: "longer", After: []int{1}})
	h.env.Config.Budget.Turns = 2
	_, taken := h.execute(journal.Waiting, workflow)
	wantTurns(t, taken, "begun/worker/2")
}

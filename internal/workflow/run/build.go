package run

import (
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/land"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/slug"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// build is what all the tasks of a run share. It does not change while they run.
type build struct {
	request, language string
	plan              steps.Plan
	taskOf            map[string]string // the ID of the task behind each change
}

// outcome is how a task ended. It is stored.
type outcome struct {
	// Held is the work that its dependents start from and must land: its own if
	// it is held, after that of its held ancestors.
	Held []land.Change `json:"held,omitempty"`
	// Declared is what a held task changed outside its scope.
	Declared []role.ExtraFile `json:"declared,omitempty"`
	// Landed names the tasks that it landed: itself and held ancestors.
	Landed []string `json:"landed,omitempty"`
	// Skipped is its ID, if the user left it out.
	Skipped string `json:"skipped,omitempty"`
}

// all builds each task the moment its blockers have landed or are held.
func (b *build) all(s *engine.Scope) {
	todo := slices.DeleteFunc(slices.Clone(b.plan.Tasks), func(t planfile.Task) bool { return t.Done })
	index := map[string]int{}
	b.taskOf = map[string]string{}
	for i, t := range todo {
		index[t.ID], b.taskOf[scopeOf(t)] = i, t.ID
	}
	nodes := make([]engine.Node, len(todo))
	awaited := make([]bool, len(todo))
	for i, t := range todo {
		nodes[i] = engine.Node{Name: scopeOf(t), Files: t.Files}
		for _, id := range t.BlockedBy {
			if j, ok := index[id]; ok {
				nodes[i].After, awaited[j] = append(nodes[i].After, j), true
			}
		}
	}

	outcomes := engine.Graph(s, nodes, func(s *engine.Scope, i int, blockers []outcome) outcome {
		below := heldBy(blockers)
		t := b.task(s, todo[i], steps.Begin(s, scopeOf(todo[i]), below))
		t.awaited, t.below, t.skipped = awaited[i], below, skippedBy(blockers)
		if slices.Contains(t.skipped, b.plan.Mending) {
			s.Tolerate(b.plan.Failures.Names()) // or every task would fail as the base does
		}
		return t.build()
	})

	// A task is still held if all that should have landed it were skipped. The
	// tallest stack goes first, since it lands those below it.
	settled := map[string]bool{}
	settle := func(o outcome) {
		settled[o.Skipped] = true
		for _, id := range o.Landed {
			settled[id] = true
		}
	}
	for _, o := range outcomes {
		settle(o)
	}
	for _, wave := range slices.Backward(planfile.Waves(b.plan.Tasks)) {
		for _, t := range wave {
			if !settled[t.ID] {
				settle(engine.Do(s, scopeOf(t), func(s *engine.Scope) outcome {
					held := outcomes[index[t.ID]]
					return b.task(s, t, steps.Continue(s, held.Held, held.Declared)).stranded()
				}))
			}
		}
	}
}

// scopeOf names a task's scope, its reports' folder, and its change in the merge queue.
func scopeOf(t planfile.Task) string { return "task-" + slug.Segment(t.ID) }

// heldBy returns the held work of a task's blockers, each change once and after
// those that it was built on.
func heldBy(blockers []outcome) (held []land.Change) {
	for _, o := range blockers {
		for _, c := range o.Held {
			if !slices.ContainsFunc(held, func(h land.Change) bool { return h.ID == c.ID }) {
				held = append(held, c)
			}
		}
	}
	carried := carriedBy(held)
	return slices.DeleteFunc(held, func(c land.Change) bool { return slices.Contains(carried, c.ID) })
}

func carriedBy(changes []land.Change) (ids []string) {
	for _, c := range changes {
		ids = append(ids, c.Carries...)
	}
	return ids
}

func skippedBy(blockers []outcome) (ids []string) {
	for _, o := range blockers {
		if o.Skipped != "" {
			ids = append(ids, o.Skipped)
		}
	}
	return ids
}

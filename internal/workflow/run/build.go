package run

import (
	"maps"
	"slices"
	"strconv"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/land"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/slug"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// build is one version of the plan, with all that its tasks share. It does not
// change: replanning makes another.
type build struct {
	Request
	language string
	plan     steps.Plan
	versions map[string]int             // how often each task has been changed
	taskOf   map[string]string          // the ID of the task behind each change
	byHand   map[string]journal.Message // the tasks that are the user's own edits
	undone   map[string][]engine.Range  // the user's edits to earlier versions of each task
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
	// Replan says why, if it failed and the user wants it planned anew.
	Replan *failure `json:"replan,omitempty"`
}

// all builds each task the moment its blockers have landed or are held, and
// replans whenever the user asks for that.
func (b *build) all(s *engine.Scope) {
	graph := engine.NewGraph(s, func(o outcome) bool { return o.Replan != nil })
	nodes := b.nodes()
	for graph.Set(nodes); ; {
		outcomes, interruption := graph.Run()
		if interruption != nil {
			next := b.replan(s, *interruption)
			nodes = next.nodes()
			graph.Set(nodes)
			b = b.giveWayTo(s, next)
		} else if node, ok := b.stranded(nodes, outcomes); ok {
			nodes = append(nodes, node)
			graph.Set(nodes)
		} else {
			return
		}
	}
}

func (b *build) nodes() (nodes []engine.Node[outcome]) {
	names, awaited := map[string]string{}, map[string]bool{}
	b.taskOf = maps.Clone(b.taskOf)
	todo := slices.DeleteFunc(slices.Clone(b.plan.Tasks), func(t planfile.Task) bool { return t.Done })
	for _, t := range todo {
		names[t.ID], b.taskOf[b.scopeOf(t.ID)] = b.scopeOf(t.ID), t.ID
		for _, id := range t.BlockedBy {
			awaited[id] = true
		}
	}
	for _, spec := range todo {
		node := engine.Node[outcome]{Name: names[spec.ID], Files: spec.Files, Run: func(s *engine.Scope, blockers []outcome) outcome {
			below := heldBy(blockers)
			t := b.task(s, spec, steps.Begin(s, names[spec.ID], below))
			t.awaited, t.below, t.skipped = engine.Keep(s, "awaited", awaited[spec.ID]), below, skippedBy(blockers)
			if slices.Contains(t.skipped, b.plan.Mending) {
				s.Tolerate(b.plan.Failures) // or every task would fail as the base does
			}
			return t.build()
		}}
		for _, id := range spec.BlockedBy {
			if name, ok := names[id]; ok {
				node.After = append(node.After, name)
			}
		}
		nodes = append(nodes, node)
	}
	return nodes
}

// stranded returns the node for a task that is still held, since all that should
// have landed it were skipped. The tallest stack goes first: it lands those below it.
func (b *build) stranded(nodes []engine.Node[outcome], outcomes map[string]outcome) (engine.Node[outcome], bool) {
	settled := map[string]bool{}
	for _, node := range nodes {
		o := outcomes[node.Name]
		for _, id := range append(o.Landed, o.Skipped) {
			settled[id] = true
		}
	}
	for _, wave := range slices.Backward(planfile.Waves(b.plan.Tasks)) {
		for _, t := range wave {
			if held := outcomes[b.scopeOf(t.ID)]; !settled[t.ID] {
				return engine.Node[outcome]{Name: b.scopeOf(t.ID) + strandedScope, Run: func(s *engine.Scope, _ []outcome) outcome {
					return b.task(s, t, steps.Continue(s, held.Held, held.Declared)).stranded()
				}}, true
			}
		}
	}
	return engine.Node[outcome]{}, false
}

const strandedScope = "/stranded"

// folderOf names a task's reports.
func folderOf(id string) string { return "task-" + slug.Segment(id) }

// scopeOf names a task's scope, and its change in the merge queue. A task that a
// new plan changes gets a new one.
func (b *build) scopeOf(id string) string {
	if n := b.versions[id]; n > 0 {
		return folderOf(id) + "/v" + strconv.Itoa(n+1)
	}
	return folderOf(id)
}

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

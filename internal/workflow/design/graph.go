package design

import (
	"slices"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// step is a row of the graph. Which documents its role owns is designdoc's to say.
type step struct {
	id, scope string
	after     []string
	author    // zero for the aggregator, which is code
	reads     designdoc.Reader
	// covers holds the kinds of ID for each of which its documents must have something.
	covers []designdoc.Kind
	// aggregates says that it ends by running the aggregator itself.
	aggregates bool
}

var (
	research     = step{id: "R", scope: "research", author: writer[plainResult](designdoc.ByResearch, role.Standard)}
	gapAnalysis  = step{id: "G", scope: "gap", after: []string{"R"}, author: writer[plainResult](designdoc.ByGapAnalysis, role.Deep)}
	requirements = step{id: "1", scope: "requirements", author: writer[requirementsResult](designdoc.ByRequirements, role.Deep), aggregates: true}
	reviewer     = step{id: "13", scope: "gate", after: []string{"10", "11", "12"}, author: writer[reviewResult](designdoc.ByDesignReviewer, role.Deep), reads: designdoc.Later}

	graph = []step{
		requirements,
		{id: "2", scope: "wave-a", after: []string{"1"}, author: writer[architectureResult](designdoc.ByArchSkeleton, role.Deep), covers: []designdoc.Kind{designdoc.NFR}},
		{id: "3", scope: "wave-a", after: []string{"1"}, author: writer[databaseResult](designdoc.ByDatabase, role.Standard)},
		{id: "4", scope: "wave-a", after: []string{"1"}, author: writer[inventoryResult](designdoc.ByInventory, role.Standard)},
		{id: "5", after: []string{"2", "3", "4"}},
		{id: "6", scope: "wave-b", after: []string{"5"}, author: writer[apiResult](designdoc.ByAPI, role.Standard), reads: designdoc.WaveB},
		{id: "7", scope: "wave-b", after: []string{"5"}, author: writer[architectureResult](designdoc.ByArchDetail, role.Standard), reads: designdoc.WaveB},
		{id: "8", after: []string{"6", "7"}},
		{id: "9", scope: "screens", after: []string{"8"}, author: writer[plainResult](designdoc.ByDesignDetail, role.Standard), reads: designdoc.Later, aggregates: true},
		{id: "10", scope: "wave-c", after: []string{"9"}, author: writer[plainResult](designdoc.ByStandards, role.Standard), reads: designdoc.Later},
		{id: "11", scope: "wave-c", after: []string{"9"}, author: writer[plainResult](designdoc.ByTest, role.Standard), reads: designdoc.Later, covers: []designdoc.Kind{designdoc.FR, designdoc.NFR}},
		{id: "12", scope: "wave-c", after: []string{"9"}, author: writer[plainResult](designdoc.ByOps, role.Standard), reads: designdoc.Later},
		reviewer,
	}
)

func (st step) isCode() bool { return st.spec.Name == "" }

// waves returns the steps between the requirements and the review: those that wait
// for the same steps together, and then the aggregator that waits for them.
func waves() (all [][]step) {
	for _, st := range graph[1 : len(graph)-1] {
		if last := len(all) - 1; last >= 0 && (st.isCode() || slices.Equal(st.after, all[last][0].after)) {
			all[last] = append(all[last], st)
		} else {
			all = append(all, []step{st})
		}
	}
	return all
}

// later returns the writing steps that come after st's wave.
func later(st step) (after []step) {
	reached := []string{st.id}
	for _, other := range graph[:len(graph)-1] {
		if slices.ContainsFunc(other.after, func(id string) bool { return slices.Contains(reached, id) }) {
			if reached = append(reached, other.id); !other.isCode() {
				after = append(after, other)
			}
		}
	}
	return after
}

func stepOf(owner string) step {
	return graph[slices.IndexFunc(graph, func(st step) bool { return st.spec.Name == owner })]
}

func stepsOf(mode designdoc.Mode) []step {
	if mode == designdoc.Greenfield {
		return graph
	}
	all := slices.Concat([]step{research, gapAnalysis}, graph)
	all[2].after = []string{gapAnalysis.id}
	return all
}

// Tasks returns the steps as a run's tasks.
func Tasks(mode designdoc.Mode) (tasks []planfile.Task) {
	for _, st := range stepsOf(mode) {
		t := planfile.Task{ID: st.id, Title: st.spec.Name, BlockedBy: st.after}
		if st.isCode() {
			t.Title = "aggregate"
		}
		tasks = append(tasks, t)
	}
	return tasks
}

// Outline returns the roles of Design, with the turns that each takes. Each batch
// of screens after the first adds more.
func Outline(opts Options) (shares []steps.Share) {
	for _, st := range stepsOf(opts.Mode) {
		share := steps.Share{Role: st.spec, Least: 1, Most: maxCycles * (1 + maxReturns)}
		switch name := st.spec.Name; {
		case st.isCode():
			continue
		case name == designdoc.ByResearch || name == designdoc.ByGapAnalysis:
			share.Most = 1
		case name == designdoc.ByDesignReviewer:
			share.Most = maxCycles
		case name == designdoc.ByDesignDetail:
			share.Least, share.Most = 0, 2*share.Most
		case name == designdoc.ByInventory || opts.Mode == designdoc.Brownfield && name != designdoc.ByRequirements:
			share.Least = 0
		}
		shares = append(shares, share)
	}
	return shares
}

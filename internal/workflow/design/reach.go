package design

import (
	"slices"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/engine"
)

// Which roles have work to do, besides writing what is missing.

// debt is a reason for a role to revise its documents.
type debt struct {
	File string `json:"file,omitempty"` // if it is about one, or everyFile
	Text string `json:"text"`
}

const everyFile = "*"

func (d *design) owe(role string, debt debt) { d.owed[role] = append(d.owed[role], debt) }

func (d *design) owes(role, file string) bool {
	return slices.ContainsFunc(d.owed[role], func(debt debt) bool { return debt.File == file })
}

// oweAll has every step after from revise whatever it has written.
func (d *design) oweAll(from step, why string) {
	for _, st := range later(from) {
		if d.hasWritten(st) {
			d.owe(st.spec.Name, debt{everyFile, why})
		}
	}
}

func (d *design) hasWritten(st step) bool {
	return slices.ContainsFunc(designdoc.OwnedBy(st.spec.Name), func(doc designdoc.Document) bool { return !d.lacks(doc.Path) })
}

// spread finds the later steps whose inputs have changed since earlier: those whose
// documents name an ID that has changed, or must cover one that is new. A decision
// that has changed reaches them all.
func (d *design) spread(earlier *designdoc.Set) {
	owed := engine.Do(d.s, "reach", func(*engine.Scope) map[string][]debt {
		found := *d
		found.owed = map[string][]debt{}
		found.reach(earlier)
		return found.owed
	})
	for role, debts := range owed {
		d.owed[role] = append(d.owed[role], debts...)
	}
}

func (d *design) reach(earlier *designdoc.Set) {
	changes := d.set.Since(earlier)
	after := func(id string) []step { return later(stepOf(designdoc.OwnerOf(designdoc.KindOf(id).Home()))) }
	for _, id := range slices.Concat(changes.Changed, changes.Removed) {
		why := prompts.Render("changed", struct{ Old, New *designdoc.Definition }{earlier.Lookup(id), d.set.Lookup(id)})
		for _, file := range d.set.FilesNaming(id) {
			if owner := designdoc.OwnerOf(file); slices.ContainsFunc(after(id), func(st step) bool { return st.spec.Name == owner }) {
				d.owe(owner, debt{file, why})
			}
		}
	}
	for _, id := range changes.Added {
		for _, st := range after(id) {
			if slices.Contains(st.covers, designdoc.KindOf(id)) && d.hasWritten(st) {
				d.owe(st.spec.Name, debt{Text: prompts.Render("added", d.set.Lookup(id))})
			}
		}
	}
	for _, now := range d.set.Board.Blackboard.Decisions.Architecture {
		if slices.ContainsFunc(earlier.Board.Blackboard.Decisions.Architecture, now.Overturns) {
			d.oweAll(deciderOf(now), prompts.Render("decided", now))
		}
	}
	for _, now := range d.set.Board.Project.Constraints.Stack.Named() {
		before := earlier.Board.Project.Constraints.Stack.Named()
		if !slices.Contains(before, now) && (!d.set.Uses(now) || slices.ContainsFunc(before, func(c designdoc.Choice) bool { return c.Layer == now.Layer })) {
			d.oweAll(requirements, prompts.Render("chosen", now))
		}
	}
}

// deciderOf allows for a blackboard that names no role of ours.
func deciderOf(r designdoc.Ruling) step {
	if i := slices.IndexFunc(graph, func(st step) bool { return !st.isCode() && st.spec.Name == r.By }); i >= 0 {
		return graph[i]
	}
	return requirements
}

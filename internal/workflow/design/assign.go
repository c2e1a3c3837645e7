package design

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/text"
)

// assignment is the work of one turn. It is stored. Paths are within the set.
type assignment struct {
	Role   string   `json:"role"`
	Writes []string `json:"writes"`
	// New holds the documents that it must write, from their outlines.
	New   []string `json:"new,omitempty"`
	Debts []string `json:"debts,omitempty"`
}

// assign returns what a wave's roles have to do: first their own documents, and
// then the screens.
func (d *design) assign(wave []step) (rounds [2][]assignment) {
	wanted := d.set.Wanted()
	for _, st := range wave {
		name := st.spec.Name
		if st.isCode() || slices.Contains(d.skipped, name) {
			continue
		}
		a := assignment{Role: name}
		for _, doc := range designdoc.OwnedBy(name) {
			if !d.project.Has(doc) {
				continue
			}
			due := slices.Contains(wanted, doc.Path) || d.owes(name, doc.Path) || doc.Commentary() && len(d.owed[name]) > 0
			if a.Writes = append(a.Writes, doc.Path); due && d.lacks(doc.Path) {
				a.New = append(a.New, doc.Path)
			}
		}
		for _, debt := range d.owed[name] {
			if !designdoc.IsDetail(debt.File) {
				a.Debts = text.Union(a.Debts, []string{debt.Text})
			}
		}
		if len(a.Writes) > 0 && len(a.New)+len(a.Debts) > 0 {
			a.Writes = append(a.Writes, d.also(name)...)
			rounds[0] = append(rounds[0], a)
		}
		if name == designdoc.ByDesignDetail && d.project.HasScreens() {
			rounds[1] = d.batches(wanted)
		}
	}
	return rounds
}

func (d *design) lacks(name string) bool { return strings.TrimSpace(d.set.Files[name]) == "" }

// also returns what a role may write beyond the documents that are always its own.
func (d *design) also(name string) (paths []string) {
	if name == designdoc.ByArchDetail && !d.lacks(designdoc.Decisions) {
		return []string{designdoc.Decisions}
	}
	for _, file := range d.set.Files.Paths() {
		if _, listed := designdoc.Lookup(file); !listed && designdoc.OwnerOf(file) == name {
			paths = append(paths, file)
		}
	}
	return paths
}

// batches shares out the screens that need work: in four batches, or more if
// those would be too long for one turn.
func (d *design) batches(wanted []string) (all []assignment) {
	const name, longest = designdoc.ByDesignDetail, 5
	var due []string
	for _, screen := range d.set.Live(designdoc.Screen) {
		file := designdoc.DetailOf(screen.ID)
		if d.owes(name, file) || d.owes(name, everyFile) && !d.lacks(file) || slices.Contains(wanted, file) && d.lacks(file) {
			due = append(due, file)
		}
	}
	for batch := range slices.Chunk(due, max(1, min(longest, (len(due)+3)/4))) {
		a := assignment{Role: name, Writes: batch, New: slices.DeleteFunc(slices.Clone(batch), func(file string) bool { return !d.lacks(file) })}
		for _, debt := range d.owed[name] {
			if debt.File == everyFile || slices.Contains(batch, debt.File) {
				a.Debts = text.Union(a.Debts, []string{debt.Text})
			}
		}
		all = append(all, a)
	}
	return all
}

func (d *design) inProject(names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, path.Join(d.Out, name))
	}
	return paths
}

type requestView struct {
	Brief, Out            string
	New, Existing, Theirs []string
	Debts                 []string
	Skipped, Overruled    []string
	Feature, Digest       bool
}

func (d *design) request(st step, a assignment, start string) request {
	view := requestView{
		Brief: d.brief, Out: d.Out, New: d.inProject(a.New), Debts: a.Debts, Skipped: d.skipped, Overruled: d.overruled,
		Existing: d.inProject(slices.DeleteFunc(slices.Clone(a.Writes), d.lacks)), Theirs: d.inProject(slices.Sorted(maps.Keys(d.theirs))),
		Feature: len(d.project.Scope) > 0, Digest: len(st.after) > 0 && st.id != gapAnalysis.id,
	}
	req := request{prompt: prompts.Render("write", view), commit: start, writes: d.inProject(a.Writes)}
	if view.Digest {
		req.files = []engine.File{{Name: "digest.md", Text: d.set.Digest(st.reads, d.Out, d.summary)}, {Name: "brief.md", Text: d.brief + "\n"}}
	}
	if st.id == reviewer.id {
		req.files = append(req.files, engine.File{Name: "checker.md", Text: prompts.Render("findings-en", d.shownAll(d.checked))})
	}
	return req
}

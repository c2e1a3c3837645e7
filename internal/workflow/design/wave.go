package design

import (
	"cmp"
	"path"
	"slices"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// maxReturns bounds how often a wave's work goes back to it. The gate sees what is left.
const maxReturns = 3

// carryOut has those of a wave's roles work that have something to do, until the
// aggregator, if the wave has one, finds no fault in their references.
func (d *design) carryOut(wave ...step) {
	d.authors, d.before = map[string]string{}, d.set
	for returns := 0; d.work(wave) && returns < maxReturns; returns++ {
		if last := wave[len(wave)-1]; last.isCode() || last.aggregates {
			d.sendBack()
		}
	}
	for _, st := range wave {
		if left := d.owed[st.spec.Name]; len(left) > 0 && !slices.Contains(d.skipped, st.spec.Name) {
			d.s.Remark("the %s was left with this to do: %s", st.spec.Name, text.Line(left[0].Text, 200))
		}
		if delete(d.owed, st.spec.Name); st.isCode() {
			d.s.Mark(st.id, journal.TaskDone)
		} else if d.attempts[st.spec.Name] == 0 {
			d.s.Mark(st.id, journal.TaskSkipped)
		}
	}
}

// sendBack returns each new fault in a reference to the role that wrote it.
func (d *design) sendBack() {
	faults := engine.Do(d.s, "aggregate", func(*engine.Scope) []designdoc.Finding {
		known := d.before.References()
		return slices.DeleteFunc(d.set.References(), func(f designdoc.Finding) bool { return d.authors[f.File] == "" || slices.ContainsFunc(known, f.Same) })
	})
	for _, f := range faults {
		d.s.Say(journal.Bad, "back to the %s: %s: %s", d.authors[f.File], d.place(f), f.Text)
		d.owe(d.authors[f.File], debt{f.File, prompts.Render("returned", d.shown(f))})
	}
}

// work has each role of a wave that has something to do take its turn, and
// reports whether any had. Screens follow the documents that they share.
func (d *design) work(wave []step) bool {
	d.exchange(nil)
	rounds := engine.Do(d.s, "assign", func(*engine.Scope) [2][]assignment { return d.assign(wave) })
	var busy []step
	for _, st := range wave {
		if slices.ContainsFunc(slices.Concat(rounds[:]...), func(a assignment) bool { return a.Role == st.spec.Name }) {
			busy = append(busy, st)
			d.attempts[st.spec.Name]++
			d.s.Mark(st.id, journal.TaskRunning)
			delete(d.owed, st.spec.Name)
		}
	}
	for _, round := range rounds {
		if len(round) > 0 && !slices.Contains(d.skipped, round[0].Role) {
			d.together(wave, round)
		}
	}
	for _, st := range busy {
		if slices.Contains(d.skipped, st.spec.Name) {
			d.s.Mark(st.id, journal.TaskSkipped)
		} else {
			d.s.Mark(st.id, journal.TaskDone)
		}
	}
	return len(busy) > 0
}

// together has assignments carried out at once, and takes in what they wrote.
func (d *design) together(wave []step, assignments []assignment) {
	s := d.s
	start := d.checkOut(assignments)
	desks, calls, results := make([]*steps.Desk, len(assignments)), make([]steps.Call, len(assignments)), make([]written, len(assignments))
	for i, a := range assignments {
		st := wave[slices.IndexFunc(wave, func(st step) bool { return st.spec.Name == a.Role })]
		desks[i] = &steps.Desk{Workspace: s.NewID("desk"), Language: d.language, Attempt: d.attempts[a.Role], Decisions: slices.Clone(d.decisions)}
		if !st.spec.Essential {
			desks[i].Task = &engine.Task{ID: st.id, Title: a.Role}
		}
		req := d.request(st, a, start)
		calls[i] = steps.Call{Desk: desks[i], Take: func(s *engine.Scope) {
			req.commit = cmp.Or(results[i].commit, start) // with what it wrote before it asked
			req.inspect = func(w written) error { return d.inspect(s, a, start, w) }
			results[i] = st.take(s, desks[i], req)
		}}
	}
	steps.Together(s, wave[0].scope, desks, calls...)
	for _, desk := range desks {
		s.Release(desk.Workspace)
	}
	d.decide(desks[0].Decisions[len(d.decisions):]...)
	d.takeIn(assignments, start, results)
}

// takeIn makes what the assignments wrote on start part of the documents, in
// their own order, whichever finished first.
func (d *design) takeIn(assignments []assignment, start string, results []written) {
	s := d.s
	files := designdoc.Files{}
	var contributions []designdoc.Contribution
	for i, a := range assignments {
		if results[i].skipped {
			d.skipped = text.Union(d.skipped, []string{a.Role})
			s.Say(journal.Warn, "going on without the %s", a.Role)
			continue
		}
		own, _ := d.read(s, a, start, results[i].commit) // inspect has passed them
		for name, content := range own {
			if content != d.set.Files[name] {
				files[name], d.authors[name] = content, a.Role
			}
		}
		contributions = append(contributions, designdoc.Contribution{By: a.Role, Contract: results[i].Contract})
	}
	for _, name := range d.exchange(files) {
		s.Say(journal.Warn, "you and the %s changed the same lines of %s; yours stand, and it works again from them", d.authors[name], path.Join(d.Out, name))
		s.Report(d.authors[name]+"/not-used-N.md", files[name])
		d.owe(d.authors[name], debt{name, prompts.Render("conflict", struct {
			File  string
			Debts []string
		}{path.Join(d.Out, name), debtsOf(assignments, d.authors[name])})})
	}
	for _, w := range results {
		if !w.skipped && w.requirements != nil {
			d.adopt(*w.requirements)
		}
		d.remarks = w.findings
	}
	d.aggregate(contributions)
	if len(files) > 0 {
		s.Say(journal.Good, "wrote %s", text.Some(files.Paths()))
	}
}

func debtsOf(assignments []assignment, role string) (debts []string) {
	for _, a := range assignments {
		if a.Role == role {
			debts = text.Union(debts, a.Debts)
		}
	}
	return debts
}

package design

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// What only the user can settle.

// agreeOnRequirements has the requirements written until the user approves them.
// What they approve is the documents as they are by then.
func (d *design) agreeOnRequirements() {
	for d.carryOut(requirements); !d.approved(); {
		d.carryOut(requirements)
	}
}

// reviseRequirements asks for approval again if the role has changed anything.
func (d *design) reviseRequirements() {
	d.unlockRequirements()
	profile := d.project.Summary()
	if d.carryOut(requirements); len(d.authors) == 0 && profile.String() == d.project.Summary().String() {
		return
	}
	if !d.approved() {
		d.agreeOnRequirements()
	}
}

func (d *design) approved() bool {
	s := d.s
	var about []string
	for _, name := range d.set.Files.Paths() {
		if designdoc.OwnerOf(name) == designdoc.ByRequirements {
			about = append(about, d.set.Files[name])
		}
	}
	q := steps.Approval(prompts.Render("approve", struct {
		Out       string
		FRs, NFRs int
		Changes   designdoc.Changes
		Revised   bool
		Project   designdoc.Project
	}{d.Out, len(d.set.Requirements()), len(d.set.Live(designdoc.NFR)), d.set.Since(d.original), d.original.Files.Any(), d.project}), true)
	q.File = path.Join(d.Out, designdoc.UserStories)
	answer := s.Ask(engine.Question{Question: q, About: text.Digest(about...)})
	if answer.Option == engine.Reject {
		s.Cancel("the requirements were rejected; what was written stays in " + d.Out)
	}
	d.exchange(nil)
	if answer.Option == engine.Revise {
		d.unlockRequirements()
		d.dropped = nil
		d.owe(designdoc.ByRequirements, debt{Text: "The user wants this changed: " + answer.Text})
		return false
	}
	d.comment("The requirements are approved. Is there anything to add?", answer)
	dangling := engine.Do(s, "dangling", func(*engine.Scope) []designdoc.Finding {
		return slices.DeleteFunc(d.set.References(), func(f designdoc.Finding) bool {
			return !slices.Contains(d.dropped, f.ID) || designdoc.OwnerOf(f.File) != designdoc.ByRequirements || slices.ContainsFunc(d.dangling, f.Same)
		})
	})
	for _, f := range dangling {
		d.dangling = append(d.dangling, f)
		d.owe(designdoc.ByRequirements, debt{f.File, "The user has deleted " + f.ID + ". Take out what refers to it, at " + d.place(f) + " and further on."})
	}
	d.aggregate(nil)
	return len(dangling) == 0
}

// unlockRequirements lets the role change the user's own lines, since they will
// approve the result.
func (d *design) unlockRequirements() {
	maps.DeleteFunc(d.theirs, func(name string, _ edits) bool { return designdoc.OwnerOf(name) == designdoc.ByRequirements })
}

// adopt takes what the requirements role says of the project as a whole.
func (d *design) adopt(r requirementsResult) {
	d.project.Name, d.project.Mode = cmp.Or(d.project.Name, text.Line(r.Name, 100), text.Line(text.FirstLine(d.brief), 60)), d.Mode
	if r.Profile != nil {
		d.project.Type, d.project.Profile = r.Profile.Type, r.Profile.Traits
	}
	d.summary, d.proposal = cmp.Or(r.Brief, d.summary), d.proposal.Or(r.Stack)

	var affected []string
	for _, name := range r.Affects {
		doc, _ := designdoc.Lookup(designdoc.Find(name))
		if doc.Commentary() || doc.Owner == designdoc.ByRequirements || !d.project.Has(doc) {
			continue
		}
		if affected = append(affected, doc.Path); d.Mode == designdoc.Brownfield || !d.lacks(doc.Path) {
			d.owe(doc.Owner, debt{doc.Path, prompts.Render("affected", struct {
				File    string
				Changes designdoc.Changes
			}{path.Join(d.Out, doc.Path), d.set.Since(d.original)})})
		}
	}
	if d.Mode == designdoc.Brownfield && (!d.original.Files.Any() || len(d.project.Scope) > 0) {
		for _, doc := range designdoc.OwnedBy(designdoc.ByRequirements) {
			d.project.Scope = append(d.project.Scope, doc.Path)
		}
		d.project.Scope = text.Union(d.project.Scope, affected, []string{designdoc.TestPlan, designdoc.Traceability})
	}
}

// agreeOnStack asks until the user has approved choices that can work together,
// or has seen why they cannot and kept them.
func (d *design) agreeOnStack() {
	stack, ahead := d.project.Constraints.Stack.Or(d.proposal), ""
	if d.Stack != "" {
		stack, _ = stack.With(d.Stack) // it was read when it was given
		ahead = engine.Approve
	}
	for seen := false; !seen; ahead = "" {
		conflicts := engine.Do(d.s, "stack", func(*engine.Scope) []string { return stack.Conflicts() })
		q := engine.Question{Question: journal.Question{Kind: journal.Stack, Options: []string{engine.Approve, engine.Abort}, Text: prompts.Render("stack", struct {
			Choices   []designdoc.Choice
			Conflicts []string
		}{stack.Choices(), conflicts})}}
		if len(conflicts) == 0 {
			q.Default, q.Ahead = engine.Approve, ahead
		}
		shown, filed := stack, d.project.Constraints.Stack
		answer := d.s.Decide(q, "no stack was approved")
		if d.exchange(nil); d.project.Constraints.Stack != filed { // they wrote it in the blackboard
			stack = d.project.Constraints.Stack.Or(stack)
		}
		stack, _ = stack.With(answer.Text) // as was this
		seen = stack == shown || engine.Do(d.s, "stack", func(*engine.Scope) bool { return len(stack.Conflicts()) == 0 })
	}
	d.project.Constraints.Stack = stack
	d.aggregate(nil)
}

// decide tells every later turn what the user has settled. An answer such as
// orm=GORM changes the stack.
func (d *design) decide(decisions ...steps.Decision) {
	for _, decision := range decisions {
		d.decisions = append(d.decisions, decision)
		if stack, err := d.project.Constraints.Stack.With(decision.Answer); err == nil && !decision.Assumed && strings.Contains(decision.Answer, "=") {
			d.project.Constraints.Stack = stack
		}
	}
}

func (d *design) comment(question string, answer engine.Answer) {
	if answer.Text != "" {
		d.decide(steps.Decision{Question: question, Answer: answer.Text})
	}
}

package release

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// Sent is what came of Send. If it is not Done, the caller has Evidence mended,
// calls Adopt and CatchUp, and sends the branch again.
type Sent struct {
	Done     bool
	Evidence []steps.Evidence // a hook's refusal, or secrets to take out
	// Complaint is what the hook printed.
	Complaint string
	changed   string // the commit that was sent, as hooks changed it
	source    string
}

// attempt is what the last try at committing leaves for the next.
type attempt struct {
	words   *Commits         // if they are still good
	refusal []steps.Evidence // which may have been about them
}

// Send commits the files of head, which is on the run's branch, and pushes them.
// write is asked for the words, if there is anything new.
func (r *Release) Send(s *engine.Scope, head string, write func(Draft) Commits) Sent {
	l := r.line(s, head)
	paths := s.Changed(l.Tip, head)
	if len(r.private(s, l.Tip, head)) > 0 {
		return Sent{}
	}
	if len(paths)+len(l.Merges) == 0 && (!r.Begun(s) || l.Tip == r.Commit && (!r.Pushes() || r.Pushed == r.Commit)) {
		return Sent{Done: true}
	}
	if r.Remote != "" {
		if evidence := r.screen(s, l, head); len(evidence) > 0 {
			return Sent{Evidence: evidence}
		}
	}

	req := engine.CommitRequest{Parent: l.Parent, Source: head, Parts: l.Merges}
	words, branch := r.last.words, r.Branch
	if len(paths) > 0 {
		if words == nil {
			words = new(write(r.draft(s, l.Tip, head, paths)))
		}
		req.Parts = slices.Concat(req.Parts, r.withTrailers(s, head, words.parts(head, paths)))
		r.name(s, *words)
	}
	r.name(s, Commits{}) // if there are only merges
	if r.Pushes() {
		req.Push = &engine.Push{Remote: r.Remote, Branch: r.Branch, Old: r.BranchHead}
	}
	made := s.Commit(req)
	sent := Sent{changed: made.Changed, source: head}
	if r.last = (attempt{}); made.Refusal != nil {
		r.Branch = branch // other words may name it otherwise
	}
	switch added := r.private(s, head, cmp.Or(made.Changed, head)); {
	case len(added) > 0:
		s.Abort(fmt.Sprintf("a hook staged what is never committed: %s; have git ignore that, such as in .git/info/exclude, and resume", text.Some(added)))
		sent, r.last.words = Sent{}, words
	case made.Refusal != nil && made.Changed != "":
		r.last.words = words
	case made.Refusal != nil:
		s.Say(journal.Bad, "%s failed: %s", made.Refusal.Command, text.Line(made.Refusal.Excerpt, 300))
		steps.FileChecks(s, "", check.Report{*made.Refusal})
		sent.Evidence = steps.CheckEvidence(check.Report{*made.Refusal}, "when the work was committed, with the project's own git hooks. Mend what it complains of, and never the hook")
		sent.Complaint, r.last.refusal = made.Refusal.Excerpt, sent.Evidence
	default:
		r.Source = head
		r.keep(s, made.Tip, l.Parent)
		if made.Changed == "" && r.Pushes() {
			r.screenMessages(s)
		}
		sent.Done = made.Changed == "" && (!r.Pushes() || r.push(s))
	}
	return sent
}

// Adopt lands what hooks changed in the files that were sent, so that the checks
// run on that too.
func (r *Release) Adopt(s *engine.Scope, sent Sent, mend steps.Mender) {
	if sent.changed == "" {
		return
	}
	s.Say(journal.Warn, "a hook changed %s; checking that too", text.Some(s.Changed(sent.source, sent.changed)))
	message := steps.CommitMessage(s, "Take in what the hooks changed", "")
	steps.Merging(s, message, "", engine.Range{From: sent.source, To: sent.changed}).Settle(s, mend)
}

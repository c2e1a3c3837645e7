package team

import (
	"slices"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// review has the reviewer read the work as it is at head, unless it has let those
// very files through, or nothing of the work is the team's own.
func (w *work) review(s *engine.Scope, head string) steps.Review {
	if !w.edited || w.approved != "" && len(s.Changed(w.approved, head)) == 0 {
		return steps.Review{Skipped: true}
	}
	return w.read(s, engine.Range{From: w.from, To: head}, w.Checks, false)
}

func (w *work) read(s *engine.Scope, work engine.Range, checks check.Report, red bool) steps.Review {
	view := w.view()
	view.Red = red
	files := append(w.plan.Files(), w.claim.File())
	if len(w.points) > 0 {
		files = append(files, steps.RunDiff(s, work.To))
	}
	return w.judge.Read(s, work, w.declared, steps.Submission{Purpose: w.heading(reviewer.Name) + prompts.Render("review", view), Files: files, Checks: checks})
}

// weighReview reports whether the review lets head through. The user settles what
// the two members disagree on, and what three rounds have not.
func (w *work) weighReview(s *engine.Scope, review steps.Review, head string) bool {
	for _, f := range review.Serious() {
		i := slices.IndexFunc(w.claim.Disputes, func(d dispute) bool { return d.ID == f.ID })
		if i < 0 {
			continue
		}
		question := prompts.Render("dispute", struct {
			role.Finding
			Reason string
		}{f, w.claim.Disputes[i].Reason})
		if w.ask(s, journal.Dispute, head+f.ID, question, engine.Revise, engine.Approve) == engine.Approve {
			review = w.overrule(review, f)
		} else {
			w.decide("Must this finding be mended? "+f.Text, "Yes.")
			w.reviews = 0
		}
	}
	w.claim.Disputes = nil
	if review.HoldsBack() {
		if w.reviews++; w.reviews%maxRounds != 0 ||
			w.ask(s, journal.GateFailure, head, prompts.Render("review-failed", review), engine.Retry, engine.Approve) == engine.Retry {
			w.evidence = append(w.evidence, review.Evidence())
			return false
		}
		for _, f := range review.Serious() {
			w.overrule(review, f)
		}
	}
	w.approved = head
	return true
}

// overrule closes a finding at the user's word, and returns the review without it.
func (w *work) overrule(review steps.Review, f role.Finding) steps.Review {
	w.judge.Dismiss(f.ID)
	w.decide("Must this finding be mended? "+f.Text, "No. Do not raise it again.")
	review.Findings = slices.DeleteFunc(slices.Clone(review.Findings), func(other role.Finding) bool { return other.ID == f.ID })
	if len(review.Serious()) == 0 {
		review.Verdict = role.Approve
	}
	return review
}

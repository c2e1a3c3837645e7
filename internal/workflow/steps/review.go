package steps

import (
	"fmt"
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
)

// Judge is a member that reviews one piece of work again and again. It is shown
// its open findings each time, so that its reviews converge.
type Judge struct {
	// Strict makes medium findings hold work back too.
	Strict bool

	member *Member[role.Judgement]
	open   []role.Finding
	used   []string // every ID so far
	path   string   // of its last report
	seen   string   // the commit that it last reviewed
}

// Appoint returns a judge that has reviewed nothing yet.
func Appoint(desk *Desk, r role.Role[role.Judgement]) *Judge {
	return &Judge{member: Seat(desk, r)}
}

// Review is one judgement. Every finding has its ID.
type Review struct {
	role.Judgement
	Judge   string
	Strict  bool
	Skipped bool
	Path    string // of the report
}

// HoldsBack reports whether the work must be mended before it goes on.
func (r Review) HoldsBack() bool { return r.Verdict == role.Reject || len(r.Serious()) > 0 }

// Serious returns the findings that hold work back.
func (r Review) Serious() []role.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f role.Finding) bool { return !r.minds(f) })
}

func (r Review) minds(f role.Finding) bool {
	return f.Severity == role.High || r.Strict && f.Severity == role.Medium
}

// Evidence returns the review as its author's next request needs it.
func (r Review) Evidence() Evidence {
	return Evidence{
		Gist:  requests.Render("review-gist", r),
		Files: []engine.File{{Name: r.Judge + ".md", Text: requests.Render("review", r)}},
	}
}

// Review has the judge review what in describes.
func (j *Judge) Review(s *engine.Scope, in engine.Input[role.Judgement]) Review {
	if len(j.open) > 0 {
		in.Prompt += "\n\n" + requests.Render("open-findings", j.open)
	}
	if j.seen != "" && j.seen != in.Commit {
		in.Prompt += "\n\n" + requests.Render("since", nil)
		in.Files = append(slices.Clone(in.Files), engine.File{Name: "since-last-review.diff", Diff: &engine.Range{From: j.seen, To: in.Commit}})
	}
	reply := j.member.Consult(s, in)
	review := Review{Judgement: reply.Result, Judge: j.member.role.Name, Strict: j.Strict, Skipped: reply.Skipped}
	if review.Skipped || j.member.desk.provisional() {
		return review
	}
	j.identify(review.Findings)
	j.open, j.seen = review.Findings, in.Commit
	review.Path = j.member.File(s, requests.Render("review", review))
	j.path = review.Path

	for _, f := range review.Findings {
		level := journal.Info
		if review.minds(f) {
			level = journal.Bad
		}
		s.Say(level, "%s: %s", review.Judge, text.Line(requests.Render("finding", f), 0))
	}
	if review.Verdict == role.Reject {
		s.Say(journal.Bad, "%s: rejected", review.Judge)
	}
	return review
}

// Rebased tells the judge that the work it saw now stands at another commit, so
// that it is not shown other people's changes as news.
func (j *Judge) Rebased(commit string) {
	if j.seen != "" {
		j.seen = commit
	}
}

// Dismiss closes a finding that the user has overruled.
func (j *Judge) Dismiss(id string) {
	j.open = slices.DeleteFunc(slices.Clone(j.open), func(f role.Finding) bool { return f.ID == id })
}

// Remark tells the user of the findings that the last review left open in work
// that goes on all the same.
func (j *Judge) Remark(s *engine.Scope, work string) {
	if len(j.open) > 0 {
		s.Remark("%s: the %s left %s open; see %s", work, j.member.role.Name, text.Count(len(j.open), "finding"), j.path)
	}
}

func (j *Judge) identify(findings []role.Finding) {
	for _, f := range findings {
		j.used = append(j.used, f.ID)
	}
	for i := range findings {
		for n := 1; findings[i].ID == ""; n++ {
			if id := fmt.Sprintf("F%d", n); !slices.Contains(j.used, id) {
				findings[i].ID, j.used = id, append(j.used, id)
			}
		}
	}
}

package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// ledger is every objection that was raised, and how each ended.
type ledger struct {
	entries []*objection
	// notes holds each critic's latest findings that are no objections.
	notes []note
	heard bool // any critic at all
}

// objection is a high finding against a proposal or a plan.
type objection struct {
	ID           string // across the whole team
	Author       string
	Text, Remedy string
	Against      string // the role whose work it concerns
	Raised       int    // the round
	Answer       string // that role's latest position
	Answered     bool
	Upheld       bool   // by the user
	Ruling       string // the user's comment
	End          ending

	finding string // its ID among its author's findings
}

type ending string

const (
	stillOpen ending = ""
	withdrawn ending = "withdrawn" // by its author
	overruled ending = "overruled" // by the user
)

type note struct {
	Author string
	role.Finding
}

// position is what an author says when presenting its work.
type position struct {
	summary string
	answers []answer
}

func (l *ledger) open() []*objection {
	return slices.DeleteFunc(slices.Clone(l.entries), func(o *objection) bool { return o.End != stillOpen })
}

func (l *ledger) agreed() bool { return len(l.open()) == 0 }

func (l *ledger) unanswered() bool {
	return slices.ContainsFunc(l.open(), func(o *objection) bool { return !o.Answered })
}

func (l *ledger) objects(author string) bool {
	return slices.ContainsFunc(l.open(), func(o *objection) bool { return o.Author == author })
}

// answer notes the author's reply to each open objection. Where it gave none,
// its summary stands for its position. No reply closes anything.
func (l *ledger) answer(p position) {
	for _, o := range l.open() {
		o.Answer, o.Answered = p.summary, true
		if i := slices.IndexFunc(p.answers, func(a answer) bool { return a.ID == o.ID }); i >= 0 {
			o.Answer = cmp.Or(p.answers[i].Text, p.summary)
		}
	}
}

// enter brings a critic's objections up to date with its review. One that it did
// not give leaves them as they are.
func (l *ledger) enter(review steps.Review, against string, round int) {
	if review.Skipped {
		return
	}
	l.heard = true
	high := review.Serious()
	if review.Verdict == role.Reject && len(high) == 0 {
		high = []role.Finding{{ID: string(role.Reject), Text: review.Summary}}
	}
	var standing []*objection
	for _, f := range high {
		i := slices.IndexFunc(l.entries, func(o *objection) bool {
			// A judge may give an old ID to a new finding, so only its words match an overruled one.
			same := o.Text == f.Text || o.finding == f.ID && o.End == stillOpen
			return o.Author == review.Judge && o.End != withdrawn && same && !slices.Contains(standing, o)
		})
		if i < 0 {
			i = len(l.entries)
			l.entries = append(l.entries, &objection{ID: fmt.Sprintf("O%d", i+1), Author: review.Judge, Against: against, Raised: round})
		}
		if o := l.entries[i]; o.End == stillOpen {
			o.finding, o.Text, o.Remedy = f.ID, f.Text, f.Remedy
			standing = append(standing, o)
		}
	}
	for _, o := range l.open() {
		if o.Author == review.Judge && !slices.Contains(standing, o) {
			o.End = withdrawn
		}
	}

	l.notes = slices.DeleteFunc(l.notes, func(n note) bool { return n.Author == review.Judge })
	for _, f := range review.Findings {
		if f.Severity != role.High {
			l.notes = append(l.notes, note{review.Judge, f})
		}
	}
}

// discussion returns the ledger as discussion.md.
func (t *team) discussion() string {
	return prompts.Render("discussion-"+t.language, struct {
		Objections []*objection
		Notes      []note
	}{t.ledger.entries, t.ledger.notes}) + "\n"
}

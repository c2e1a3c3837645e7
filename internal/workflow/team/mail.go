package team

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// lead is tewake, as members address it.
const lead = "lead"

// receivers returns whom a sender may write to.
func receivers(sender string, ciFails bool) []string {
	switch sender {
	case lead:
		return members
	case implementer.Name:
		return []string{lead, reviewer.Name, releaseManager.Name}
	case reviewer.Name:
		return []string{lead, implementer.Name}
	case releaseManager.Name:
		if ciFails {
			return []string{lead, implementer.Name}
		}
	}
	return []string{lead}
}

// route passes on the messages of a member's last results, or tells it why not.
// It touches the desks of the sender and of those whom it may write to.
func (t *team) route(s *engine.Scope, sender string, ciFails bool) {
	desk, allowed := t.Desks[sender], receivers(sender, ciFails)
	for _, m := range desk.Outbox {
		to, words := strings.ToLower(text.Line(m.To, 40)), text.Line(m.Text, 4000)
		if !slices.Contains(allowed, to) {
			why := "the " + sender + " may not write to the " + to
			if to != lead && !slices.Contains(members, to) {
				why = fmt.Sprintf("the team has no %q", to)
			} else if slices.Contains(receivers(sender, true), to) {
				why += " unless CI fails"
			}
			s.Say(journal.Warn, "%s → %s, refused: %s", sender, to, words)
			t.tell(sender, fmt.Sprintf("Your message %q was not delivered: %s.", text.Line(words, 80), why))
			continue
		}
		if s.Say(journal.Info, "%s → %s: %s", sender, to, words); to != lead {
			t.Desks[to].Inbox = append(t.Desks[to].Inbox, steps.Letter{From: sender, Text: words})
		}
	}
	desk.Outbox = nil
}

// tell leaves a member a message from the lead.
func (t *team) tell(member, words string) {
	t.Desks[member].Inbox = append(t.Desks[member].Inbox, steps.Letter{From: lead, Text: words})
}

// confer routes every message, and gives all desks what the user has told any.
// No member may be at work.
func (t *team) confer(s *engine.Scope) {
	var all []steps.Decision
	for _, name := range slices.Concat(members, []string{triage.Name}) {
		t.route(s, name, t.ciFails())
		for _, d := range t.Desks[name].Decisions {
			if !slices.Contains(all, d) {
				all = append(all, d)
			}
		}
	}
	for _, desk := range t.Desks {
		desk.Decisions = slices.Clone(all)
	}
}

func (t *team) ciFails() bool { return t.Release.CI == journal.CIFailed }

// decide tells the whole team what the user has settled.
func (t *team) decide(question, answer string) {
	for _, desk := range t.Desks {
		desk.Note(question, answer)
	}
}

// turnTo sets every desk to one piece of work. task may be nil.
func (t *team) turnTo(folder string, task *engine.Task) {
	for _, desk := range t.Desks {
		desk.Folder, desk.Task, desk.Attempt = folder, task, 0
	}
}

// heading begins every request to a member. It names the plan and the step.
func (t *team) heading(member string) string {
	return prompts.Render("heading", struct {
		PlanFile       string
		Task           *engine.Task
		Finished       []finished
		To             []string
		Talks, Manager bool
	}{t.req.PlanFile, t.Desks[member].Task, t.Finished, receivers(member, false), member != triage.Name, member == releaseManager.Name}) + "\n\n"
}

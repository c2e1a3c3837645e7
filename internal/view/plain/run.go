package plain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
)

// state returns the name of a run's, a task's or a check's state in its colour.
func state[S ~string](s S) span {
	switch s {
	case "done", "passed", "standby":
		return span{green, string(s)}
	case "failed":
		return span{red, string(s)}
	case "running":
		return span{normal, string(s)}
	case "pending", "cancelled":
		return span{faint, string(s)}
	}
	return span{yellow, string(s)}
}

func runState(r status.Run) span {
	s := state(r.State)
	if r.Waiting != nil {
		s.text += " (" + string(r.Waiting.Reason) + ")"
	}
	return s
}

// Run prints where a run stands, and the commands that lead on.
func (p Printer) Run(r status.Run) {
	p.line(span{bold, r.ID}, plain("  "), runState(r), plain("  %s", text.Line(r.Title, 60)))
	if r.Message != "" {
		p.line(span{yellow, indented(r.Message)})
	}
	if len(r.Tasks) > 0 {
		p.line()
		var rows [][]span
		for _, t := range r.Tasks {
			rows = append(rows, []span{plain("%s", t.ID), state(t.State), plain("%s", text.Line(t.Title, 100))})
		}
		p.table("  ", rows)
	}

	p.line()
	if r.Branch != nil {
		p.line(span{faint, "  branch   "}, plain("%s", *r.Branch))
	}
	if len(r.Checks) > 0 {
		spans := []span{{faint, "  checks   "}}
		for _, c := range r.Checks {
			spans = append(spans, plain("%s ", c.Name), state(c.State))
			if c.Remembered {
				spans = append(spans, span{faint, " (remembered)"})
			}
			spans = append(spans, plain(", "))
		}
		p.line(spans[:len(spans)-1]...)
	}
	p.delivery(r.Delivery)
	p.line(span{faint, "  usage    "}, plain("%s", r.Usage))
	p.line(span{faint, "  reports  "}, plain("%s", r.Folder))
	for _, remark := range r.Remarks {
		p.line(span{faint, "  note     "}, span{yellow, text.Line(remark, 0)})
	}
	p.breakdown(r.UsageBy)

	for _, q := range r.Questions {
		p.line()
		p.Question(q)
	}
	if next := nextCommands(r); len(next) > 0 {
		p.line()
		p.Heading("Next")
		var rows [][]span
		for _, n := range next {
			rows = append(rows, []span{plain("%s", n.command), {faint, n.purpose}})
		}
		p.table("  ", rows)
	}
}

func (p Printer) delivery(d *status.Delivery) {
	if d == nil {
		return
	}
	where := d.Branch + ", not pushed"
	if d.Remote != nil {
		where = *d.Remote + "/" + d.Branch
	}
	p.line(span{faint, "  shipped  "}, plain("%.10s on %s", d.Commit, where))
	if pull := d.PullRequest; pull != nil {
		note := ""
		if pull.State != "open" {
			note = " (" + string(pull.State) + ")"
		} else if pull.Draft {
			note = " (draft)"
		}
		p.line(span{faint, "  pull     "}, plain("%s%s", pull.URL, note))
	}
	if d.CI != nil && *d.CI == journal.CINone {
		p.line(span{faint, "  CI       "}, span{yellow, "none; the checks stand in for it"})
	} else if d.CI != nil {
		p.line(span{faint, "  CI       "}, state(*d.CI))
	}
}

// Question prints a question with its options.
func (p Printer) Question(q status.Question) {
	p.Heading("Question " + q.ID)
	p.Line("%s", indented(q.Text))
	if len(q.Options) > 0 {
		p.line(span{faint, "  options: "}, plain("%s", text.Line(strings.Join(q.Options, " | "), 0)))
	}
}

func indented(s string) string { return "  " + strings.ReplaceAll(s, "\n", "\n  ") }

// Runs prints a line for each run, with the first command that leads on. others
// counts the ended runs that are left out.
func (p Printer) Runs(runs []status.Run, others int) {
	rows := [][]span{{{faint, "RUN"}, {faint, "STATE"}, {faint, "TASKS"}, {faint, "STARTED"}, {faint, "NEXT"}}}
	for _, r := range runs {
		next := ""
		if commands := nextCommands(r); len(commands) > 0 {
			next = commands[0].command
		}
		if len(r.Questions) > 0 {
			next = fmt.Sprintf("tewake status %d", r.Number)
		}
		rows = append(rows, []span{
			plain("%s", r.ID), runState(r), plain("%d/%d", landed(r), len(r.Tasks)), plain("%s", r.Created.Local().Format("2006-01-02 15:04")), plain("%s", next),
		})
	}
	p.table("", rows)
	p.others("", others)
}

func landed(r status.Run) (n int) {
	for _, t := range r.Tasks {
		if t.State == journal.TaskDone {
			n++
		}
	}
	return n
}

func (p Printer) breakdown(by *status.Breakdown) {
	if by == nil || len(by.Roles) == 0 {
		return
	}
	var rows [][]span
	group := func(label string, shares []status.Share) {
		for _, s := range shares {
			rows = append(rows, []span{{faint, label}, plain("%s", s.Name), plain("%s", text.Count(s.Turns, "turn")), plain("%s", s.Tokens()), plain("%s", s.Cost())})
			label = ""
		}
	}
	group("by role", by.Roles)
	group("by task", by.Tasks)
	group("by agent", by.Agents)
	p.line()
	p.table("  ", rows)
}

type next struct{ command, purpose string }

func nextCommands(r status.Run) (all []next) {
	add := func(command, rest, purpose string) {
		all = append(all, next{strings.TrimSpace(fmt.Sprintf("tewake %s %d %s", command, r.Number, rest)), purpose})
	}
	for _, q := range r.Questions {
		// An agent's options are its own text, so they stay out of a line that
		// may be pasted into a shell.
		reply, purpose := `"your answer"`, "answer "+q.ID
		if q.Kind == journal.NoChecks {
			reply, purpose = `"your test command"`, "or none, or abort"
		} else if !q.Kind.TakesFreeWords() {
			reply, purpose = q.Options[0], "or "+strings.Join(q.Options[1:], ", or ")+"; further words are your comment"
		}
		if len(r.Questions) > 1 {
			reply = "--question " + q.ID + " " + reply
		}
		add("answer", reply, purpose)
		if q.Kind == journal.TaskFailure && !r.Team {
			add("open", git.Quote(q.Task), "mend it by hand")
		}
	}
	switch {
	case r.Unheard > 0 && !r.Live && r.State != journal.Cancelled && len(r.Questions) == 0 && r.Waiting == nil && !slices.Contains(r.Finished, "disband"):
		add("resume", "", "take up your feedback")
		return all
	case r.State == journal.Done || r.State == journal.Cancelled:
	case r.State == journal.Standby:
		if r.Message == "" { // which says that it has been merged
			add("feedback", `"..."`, "tell the team what should change")
		}
		if r.Message == "" && !r.Live && r.Delivery != nil && r.Delivery.PullRequest != nil {
			add("resume", "--watch", "answer the pull request's comments as they come")
		}
		add("disband", "", "end the team")
		return all
	case r.Live:
		add("logs", "-f", "follow it")
	case r.Waiting != nil && r.Waiting.Reason == journal.ForBudget:
		if _, unit, spent := strings.Cut(r.Message, "total with --budget-"); spent { // it ends with the flag
			add("resume", "--budget-"+unit+" N", "go on, with a larger total")
		} else {
			add("resume", "--reload", "go on, once tewake.yaml is mended")
		}
	case len(r.Questions) > 0:
		add("resume", "", "go on, once you have answered")
	default:
		add("resume", "", "go on")
	}
	if r.Buildable() {
		all = append(all, next{fmt.Sprintf("tewake run --plan %d", r.Number), "build it"})
		add("team", "", "have a team take it to a pull request")
	}
	if r.Team || slices.Contains(r.Finished, "disband") {
		return all
	}
	if slices.Contains(r.Finished, "ship") && r.State == journal.Done && r.Delivery != nil {
		if r.Delivery.PullRequest != nil {
			add("team", "", "stand a team on the pull request, for its CI and its review")
		}
		add("diff", "", "see what was shipped")
		return all
	}
	if r.Branch != nil && landed(r) > 0 && !r.Live && r.State != journal.Waiting && r.State != journal.Interrupted {
		if r.State != journal.Cancelled && !slices.Contains(r.Finished, "verify") {
			add("verify", "", "run every check and a security scan")
		}
		if !slices.Contains(r.Finished, "apply") {
			add("apply", "", "bring what has landed into this checkout")
		}
		if r.State != journal.Cancelled {
			add("ship", "", "commit it, push it and open a pull request")
		}
		add("diff", "", "see what has landed")
	}
	return all
}

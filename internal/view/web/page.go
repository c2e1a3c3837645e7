package web

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
)

// page is what the templates draw. They call its methods for the parts that they
// show, so nothing else is read.
type page struct {
	status.Detail // zero in the list of runs
	At            place
	// Static says that it is a report: every tab at once, with no script and no form.
	Static bool
	// Problem, if set, is shown in place of all else.
	Problem error

	ctx   context.Context
	app   *app.App
	token string
	now   time.Time
	runs  []status.Run
}

func (p *page) Project() string { return filepath.Base(p.app.Root()) }
func (p *page) Now() time.Time  { return p.now }

// Heading is the window's title, which says so when the user is needed.
func (p *page) Heading() string {
	heading, asked := p.Project(), len(p.Questions) > 0
	if p.ID != "" {
		heading = p.ID + " · " + string(p.State)
	}
	if asked || slices.ContainsFunc(p.runs, func(r status.Run) bool { return len(r.Questions) > 0 }) {
		heading = "● " + heading
	}
	return heading + " · tewake"
}

type tab struct{ View, Name string }

func (p *page) Tabs() []tab {
	tabs := []tab{{"tasks", "Tasks"}, {"timeline", "Timeline"}, {"steps", "Steps"}, {"findings", "Findings"}}
	if p.Workflow == "design" {
		tabs = append(tabs, tab{"design", "Design"})
	} else {
		tabs = append(tabs, tab{"plan", "Plan"})
	}
	if p.Branch != nil {
		tabs = append(tabs, tab{"changes", "Changes"})
	}
	if !p.Static {
		tabs = append(tabs, tab{"files", "Files"})
	}
	return tabs
}

// Shown returns the tabs whose content the page has.
func (p *page) Shown() []tab {
	tabs := p.Tabs()
	if p.Static {
		return tabs
	}
	i := max(0, slices.IndexFunc(tabs, func(t tab) bool { return t.View == p.At.View }))
	return tabs[i : i+1]
}

type runGroup struct {
	Name string
	Runs []status.Run
}

// Groups returns the runs by what they need of the user, newest first.
func (p *page) Groups() []runGroup {
	groups := []runGroup{{Name: "Waiting for you"}, {Name: "Under way"}, {Name: "Finished"}}
	for _, r := range slices.Backward(p.runs) {
		i := 2
		if len(r.Questions) > 0 || parked(r) {
			i = 0
		} else if r.Live || r.State == journal.Standby {
			i = 1
		}
		groups[i].Runs = append(groups[i].Runs, r)
	}
	return slices.DeleteFunc(groups, func(g runGroup) bool { return len(g.Runs) == 0 })
}

// parked reports whether a run has work left, and no process.
func parked(r status.Run) bool {
	if r.Live || r.State == journal.Cancelled {
		return false
	}
	return r.State != journal.Done && r.State != journal.Standby || r.Unheard > 0 && !slices.Contains(r.Finished, "disband")
}

// Resumable reports whether resuming is all that the run needs. A budget takes a flag.
func (p *page) Resumable() bool {
	return !p.Static && parked(p.Run) && len(p.Questions) == 0 && (p.Waiting == nil || p.Waiting.Reason != journal.ForBudget)
}

// Underway returns the steps that are being worked on.
func (p *page) Underway() (steps []status.Step) {
	for _, s := range p.Steps {
		if s.Outcome == status.Underway {
			steps = append(steps, s)
		}
	}
	return steps
}

// Recent returns the latest lines of progress, newest first.
func (p *page) Recent() []journal.Event {
	const most = 60
	events := slices.Clone(p.Events[max(0, len(p.Events)-most):])
	slices.Reverse(events)
	return events
}

// Span is the time from the run's start to the end of its last step. It is open while the run works.
func (p *page) Span() span {
	s := span{From: p.began()}
	if p.State != journal.Running {
		s.To = s.From
		for _, step := range p.Steps {
			s.To = later(s.To, later(step.Started, step.Finished))
		}
	}
	return p.Between(s.From, s.To)
}

// began allows for a step that was timed by a clock that is behind.
func (p *page) began() time.Time {
	if len(p.Steps) > 0 && p.Steps[0].Started.Before(p.Created) {
		return p.Steps[0].Started
	}
	return p.Created
}

// span is a stretch of time. With a zero To it goes on, and the script counts it up.
type span struct{ From, To time.Time }

func (p *page) Between(from, to time.Time) span {
	if p.Static && to.IsZero() {
		to = p.now
	}
	return span{from, to}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// CostNote returns what the cost leaves out or was not billed, or "".
func (p *page) CostNote() string {
	return strings.TrimLeft(strings.TrimPrefix(p.Usage.Cost(), dollars(p.Usage.CostUSD)), ", ")
}

// portion is a stretch of a bar, in percent.
type portion struct {
	State    journal.TaskState
	X, Width float64
}

type progress struct {
	Done, Of int
	Portions []portion
}

func progressOf(tasks []status.Task) progress {
	counts := map[journal.TaskState]int{}
	for _, t := range tasks {
		counts[t.State]++
	}
	p, x := progress{Done: counts[journal.TaskDone], Of: len(tasks)}, 0.0
	for _, state := range []journal.TaskState{journal.TaskDone, journal.TaskSkipped, journal.TaskHeld, journal.TaskRunning, journal.TaskFailed} {
		if counts[state] > 0 {
			width := 100 * float64(counts[state]) / float64(len(tasks))
			p.Portions, x = append(p.Portions, portion{state, x, width}), x+width
		}
	}
	return p
}

package web

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
)

const (
	// In a run of more steps than mostBars, neighbours that are too short to tell
	// apart share a bar, until it is narrowest percent wide.
	mostBars  = 600
	narrowest = 0.8
	hues      = 8 // that style.css has for roles
)

// timeline is the steps as bars, in a lane for each task and for each role outside the tasks.
type timeline struct {
	Lanes []*lane
	Ticks []time.Duration // evenly spaced, from edge to edge
	Folds []fold
	// ByName and ByTask are where the time and the money went.
	ByName, ByTask ledger
}

type lane struct {
	Task, Name, Link string
	Bars             []bar
}

type bar struct {
	X, Width  float64
	Hue, Link string
	Title     string
	Outcome   status.Outcome
	Critical  bool
	steps     int
}

func (p *page) Timeline() timeline {
	whole, spans := span{p.began(), p.Created}, make([]span, len(p.Steps))
	var work []span
	for i, s := range p.Steps {
		spans[i] = span{s.Started, later(s.Started, cmp.Or(s.Finished, p.now))}
		if whole.To = later(whole.To, spans[i].To); s.Kind != journal.QuestionStep {
			work = append(work, spans[i])
		}
	}
	scale := newScale(whole, work)
	t := timeline{Folds: scale.Folds}
	for x := 0.0; x <= 100; x += 25 {
		t.Ticks = append(t.Ticks, scale.elapsed(x))
	}

	titles, lanes, hueOf := p.titles(), map[[2]string]*lane{}, p.hues()
	for i, s := range p.Steps {
		key, title := [2]string{s.Task}, titles[s.Task]
		if s.Task == "" {
			key[1], title = s.Name, s.Name
		}
		l := lanes[key]
		if l == nil {
			if l = (&lane{Task: s.Task, Name: title}); s.Task != "" {
				l.Link = p.TaskLink(s.Task)
			}
			lanes[key], t.Lanes = l, append(t.Lanes, l)
		}
		took, from, to := spans[i].To.Sub(spans[i].From), scale.x(spans[i].From), scale.x(spans[i].To)
		t.ByName.add(s.Name, account{Name: s.Name, Hue: hueOf[s.Name]}, s, took)
		if s.Task != "" {
			t.ByTask.add(s.Task, account{Task: s.Task, Name: title, Link: l.Link}, s, took)
		}

		if n := len(l.Bars); n > 0 && len(p.Steps) > mostBars && to-l.Bars[n-1].X < narrowest {
			b := &l.Bars[n-1]
			b.Width, b.Critical, b.Outcome, b.steps = max(b.Width, to-b.X), b.Critical || s.Critical, s.Outcome, b.steps+1
			b.Title, b.Link = text.Count(b.steps, "step"), cmp.Or(l.Link, b.Link)
			continue
		}
		const thinnest = 0.25
		b := bar{X: min(from, 100-thinnest), Width: max(to-from, thinnest), Hue: hueOf[s.Name], Link: p.StepLink(s), Outcome: s.Outcome, Critical: s.Critical, steps: 1}
		b.Title = text.Line(s.Name+", "+string(s.Outcome)+", "+duration(took)+" "+dollars(s.CostUSD)+" "+s.Summary, 160)
		l.Bars = append(l.Bars, b)
	}
	t.ByName.settle()
	t.ByTask.settle()
	return t
}

func (p *page) titles() map[string]string {
	titles := make(map[string]string, len(p.Tasks))
	for _, t := range p.Tasks {
		titles[t.ID] = t.Title
	}
	return titles
}

// hues gives each name of a step the class of its colour.
func (p *page) hues() map[string]string {
	hueOf, roles := map[string]string{}, 0
	for _, s := range p.Steps {
		if hueOf[s.Name] != "" {
			continue
		}
		if hueOf[s.Name] = "hue-" + string(s.Kind); s.Kind == journal.TurnStep {
			hueOf[s.Name], roles = "hue-"+strconv.Itoa(roles%hues), roles+1
		}
	}
	return hueOf
}

// ledger adds up steps under keys.
type ledger struct {
	Accounts []*account // the longest first
	More     int        // that are left out
	Priced   bool
	byKey    map[string]*account
}

type account struct {
	Task, Name, Hue, Link string
	Steps                 int
	Took, Critical        time.Duration
	Tokens                int64
	CostUSD               *float64
	// In percent of the ledger's largest.
	TookShare, CriticalShare, CostShare float64
	// worked leaves out the waits for an answer, beside which no other time would show.
	worked time.Duration
}

// add counts a step under key, opening the account as first if need be.
func (l *ledger) add(key string, first account, s status.Step, took time.Duration) {
	if l.byKey == nil {
		l.byKey = map[string]*account{}
	}
	a := l.byKey[key]
	if a == nil {
		a = new(first)
		l.byKey[key], l.Accounts = a, append(l.Accounts, a)
	}
	if a.Steps, a.Took, a.Tokens = a.Steps+1, a.Took+took, a.Tokens+s.Tokens; s.Critical {
		a.Critical += took
	}
	if s.Kind != journal.QuestionStep {
		a.worked += took
	}
	if s.CostUSD != nil {
		a.CostUSD, l.Priced = new(*cmp.Or(a.CostUSD, new(0.0))+*s.CostUSD), true
	}
}

func (l *ledger) settle() {
	const most = 20
	slices.SortStableFunc(l.Accounts, func(a, b *account) int { return cmp.Compare(b.Took, a.Took) })
	l.More = max(0, len(l.Accounts)-most)
	l.Accounts = l.Accounts[:len(l.Accounts)-l.More]
	dearest, longest := 1e-9, 1.0
	for _, a := range l.Accounts {
		dearest, longest = max(dearest, *cmp.Or(a.CostUSD, new(0.0))), max(longest, float64(a.worked))
	}
	for _, a := range l.Accounts {
		a.TookShare, a.CriticalShare = min(100, 100*float64(a.Took)/longest), min(100, 100*float64(a.Critical)/longest)
		a.CostShare = 100 * *cmp.Or(a.CostUSD, new(0.0)) / dearest
	}
}

package status

import (
	"slices"
	"time"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
)

// Detail is all that the live views show of a run. Unlike Run, it is no public
// format. Its texts are agents' and users' own: a view must keep them text.
type Detail struct {
	Run
	Budget Budget `json:"budget"`
	// Waves holds each task once, after those that it waits for.
	Waves [][]Work `json:"waves"`
	// Steps is in the order in which they began.
	Steps []Step `json:"steps"`
	// Events holds the latest lines of progress, oldest first.
	Events []journal.Event `json:"events"`
	// Reports holds the paths of the run folder's files.
	Reports []string `json:"reports"`
}

// Budget is what a run may spend. A zero part is no bound.
type Budget struct {
	USD    float64 `json:"usd"`
	Tokens int64   `json:"tokens"`
	Turns  int     `json:"turns"`
}

// Work is a task with what has been done for it.
type Work struct {
	Task
	Description string   `json:"description,omitempty"`
	Files       []string `json:"files,omitempty"`
	// Steps holds indices into Detail.Steps. The last is where the task stands.
	Steps   []int `json:"steps"`
	Attempt int   `json:"attempt"`
	// Started is zero before its first step, and Finished while one is under way.
	Started  time.Time `json:"started,omitzero"`
	Finished time.Time `json:"finished,omitzero"`
	Usage    Usage     `json:"usage"`
}

// keptEvents bounds Detail.Events.
const keptEvents = 500

// Reader reads one run's Detail again and again, and each finished step only
// once. It is not for concurrent use.
type Reader struct {
	steps    stepList
	events   []journal.Event
	spending []journal.Spend
}

// Read returns the Detail of r, but for its Budget and what its steps are Doing.
// It shares no changing memory with an earlier one.
func (rd *Reader) Read(r *journal.Run) (d Detail, err error) {
	if d.Run, err = Of(r); err != nil {
		return d, err
	}
	tasks, err := r.Tasks()
	if err != nil {
		return d, err
	}
	spent, err := r.SpendingAfter(len(rd.spending))
	if err != nil {
		return d, err
	}
	rd.spending = append(rd.spending, spent...)
	if d.Reports, err = r.FilePaths(); err != nil {
		return d, err
	}
	if d.Events, err = rd.readEvents(r); err != nil {
		return d, err
	}
	if d.Steps, err = rd.steps.read(r); err != nil {
		return d, err
	}
	slices.Sort(d.Reports)
	d.UsageBy = BreakDown(rd.spending)
	d.settleSteps(rd.spending)
	d.arrange(tasks)
	d.markCritical()
	return d, nil
}

func (rd *Reader) readEvents(r *journal.Run) ([]journal.Event, error) {
	var seen int64
	if n := len(rd.events); n > 0 {
		seen = rd.events[n-1].Seq
	}
	news, err := r.LatestEvents(seen, keptEvents)
	all := slices.Concat(rd.events, news)
	rd.events = all[max(0, len(all)-keptEvents):]
	return rd.events, err
}

func (d *Detail) arrange(stored []journal.Task) {
	work := map[string]*Work{}
	for _, t := range d.Tasks {
		work[t.ID] = &Work{Task: t, Steps: []int{}, Usage: usageOf(journal.Total{})}
	}
	for _, share := range d.UsageBy.Tasks {
		if w := work[share.Name]; w != nil {
			w.Usage = share.Usage
		}
	}
	for i, step := range d.Steps {
		if w := work[step.Task]; w != nil {
			if len(w.Steps) == 0 {
				w.Started = step.Started
			}
			w.Steps, w.Attempt, w.Finished = append(w.Steps, i), max(w.Attempt, step.Attempt), step.Finished
		}
	}
	var plan []planfile.Task
	for _, t := range stored {
		if t.Done = false; work[t.ID] != nil { // a new plan may have come between the two reads
			plan = append(plan, t.Task)
		}
	}
	for _, wave := range planfile.Waves(plan) {
		row := make([]Work, len(wave))
		for i, t := range wave {
			row[i] = *work[t.ID]
			row[i].Description, row[i].Files = t.Description, t.Files
		}
		d.Waves = append(d.Waves, row)
	}
}

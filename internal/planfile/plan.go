// Package planfile reads, checks and writes plans: tasks with their order.
package planfile

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/text"
)

// The limits of a plan.
const (
	MaxBytes = 2 << 20
	MaxTasks = 2000
)

// Task is one deliverable of a plan.
type Task struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	// Files holds the patterns of what the task changes. None means anything.
	Files     []string `json:"files"`
	BlockedBy []string `json:"blocked_by"`
	DoneWhen  string   `json:"done_when,omitempty"`
	// Done says that the plan already ticks the task off.
	Done bool `json:"done"`
	// New holds those of Files that the task creates.
	New       []string   `json:"new,omitempty"`
	Landmarks []Landmark `json:"landmarks,omitempty"`
	// Hints holds names of files that the plan mentions. They are no scope.
	Hints []string `json:"hints,omitempty"`

	// outlined says that Files came from labelled lines, not a table's column.
	outlined bool
}

// Landmark locates a change by a line of code, which outlasts a line number.
type Landmark struct {
	File string `json:"file"`
	Text string `json:"text"`
}

// MarshalJSON writes an absent list as [], so that no script meets null.
func (t Task) MarshalJSON() ([]byte, error) {
	type plain Task
	if t.Files == nil {
		t.Files = []string{}
	}
	if t.BlockedBy == nil {
		t.BlockedBy = []string{}
	}
	return json.Marshal(plain(t))
}

// Digest identifies tasks by what they ask for, however a document lays them out.
func Digest(tasks []Task) string {
	var parts []string
	for _, t := range tasks {
		fields := []string{t.ID, t.Title, t.Description, t.DoneWhen, text.Digest(t.Files...), text.Digest(t.BlockedBy...)}
		// Stored approvals hold digests, so these count only where a task has them.
		if len(t.New)+len(t.Landmarks)+len(t.Hints) > 0 {
			fields = append(fields, text.Digest(t.New...), text.Digest(t.Hints...))
			for _, l := range t.Landmarks {
				fields = append(fields, l.File, l.Text)
			}
		}
		parts = append(parts, text.Digest(fields...))
	}
	return text.Digest(parts...)
}

// Plan is a document and the tasks in it.
type Plan struct {
	Tasks []Task `json:"tasks"`
	Text  string `json:"text"` // the whole document, decoded
}

// A located task knows its line in the document.
type located struct {
	Task
	line int
}

// Read reads a plan in Markdown. Its tasks pass Validate, and their files are
// clean patterns. Every error is a *fault.Input that starts with name, and also
// an *Unreadable if the document's tasks could only be guessed.
func Read(name string, r io.Reader) (Plan, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return Plan{}, fault.New("%s cannot be read: %v", name, err).Remedy("Give the path of a Markdown file.")
	}
	if len(data) > MaxBytes {
		return Plan{}, fault.New("%s is over the limit of %d MiB for a plan", name, MaxBytes>>20).Remedy(splitIt)
	}
	content, err := text.Decode(name, data)
	if err != nil {
		return Plan{}, err
	}
	if strings.TrimSpace(content) == "" {
		return Plan{}, fault.New("%s is empty", name).Remedy("Write the plan's tasks in it.")
	}
	doc, err := parse(name, content)
	if err != nil {
		return Plan{}, err
	}
	found, err := doc.tasks()
	if err != nil {
		return Plan{}, err
	}
	return doc.plan(found)
}

const splitIt = "Split it into smaller plans."

// plan validates what a reader found.
func (d *document) plan(found []located) (Plan, error) {
	tasks := make([]Task, len(found))
	for i, t := range found {
		tasks[i] = t.Task
	}
	at, err := validate(tasks)
	if cause, ok := errors.AsType[*fault.Input](err); ok {
		return Plan{}, d.fault(found[at].line, "%s", cause.Message).Remedy("%s", cause.Hint)
	}
	return Plan{Tasks: tasks, Text: d.content}, nil
}

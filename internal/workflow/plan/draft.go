package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tewake/tewake/internal/glob"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// draft is the plan-writer's result. Code lays it out, so that it reads back.
type draft struct {
	role.Account
	Title        string        `json:"title,omitempty" jsonschema:"The change, in a few words."`
	Structure    string        `json:"structure,omitempty" jsonschema:"How the code concerned works today, in a short paragraph."`
	Dependencies string        `json:"dependencies,omitempty" jsonschema:"What depends on it, and what the change will reach."`
	Conventions  string        `json:"conventions,omitempty" jsonschema:"The project's conventions that the change follows."`
	Steps        []step        `json:"steps"`
	Tests        string        `json:"tests,omitempty" jsonschema:"The test plan, in Markdown: what is tested, where, and with which command."`
	Risks        []risk        `json:"risks,omitempty" jsonschema:"Every risk, each with its remedy."`
	Alternatives []alternative `json:"alternatives,omitempty"`
	Answers      []answer      `json:"answers,omitempty" jsonschema:"One for each open objection."`
}

type step struct {
	ID          string     `json:"id" jsonschema:"1, 2, 3 and so on, in order."`
	Title       string     `json:"title" jsonschema:"The deliverable, as the subject of its commit."`
	Description string     `json:"description,omitempty" jsonschema:"What to build, with the names and signatures that other steps rely on."`
	Files       []stepFile `json:"files,omitempty" jsonschema:"Every file that the step creates or changes, tests included."`
	BlockedBy   []string   `json:"blocked_by,omitempty" jsonschema:"The IDs of the steps whose code it needs."`
	DoneWhen    string     `json:"done_when,omitempty" jsonschema:"Criteria that someone can confirm by reading the change."`
}

type stepFile struct {
	Path     string `json:"path" jsonschema:"Relative to the project's root."`
	New      bool   `json:"new,omitempty" jsonschema:"True if this step creates it."`
	Landmark string `json:"landmark,omitempty" jsonschema:"For a file that exists: one line of it, copied exactly, at or near which the change goes. Never a line number."`
	Change   string `json:"change,omitempty" jsonschema:"What changes in it, in a few words."`
}

type alternative struct {
	Option string `json:"option"`
	WhyNot string `json:"why_not"`
}

// Validate implements role.Result.
func (d draft) Validate() error {
	for _, r := range d.Risks {
		if strings.TrimSpace(r.Remedy) == "" {
			return fmt.Errorf("the risk %q has no remedy", text.Line(r.Text, 80))
		}
	}
	return planfile.Validate(d.asWritten())
}

func (f stepFile) path() string {
	if clean, err := glob.Clean(f.Path); err == nil { // one that is not, Validate refuses
		return clean
	}
	return f.Path
}

// asWritten returns the steps with the writer's own IDs and order.
func (d draft) asWritten() []planfile.Task {
	tasks := make([]planfile.Task, len(d.Steps))
	for i, s := range d.Steps {
		t := planfile.Task{ID: s.ID, Title: s.Title, Description: s.Description, BlockedBy: s.BlockedBy, DoneWhen: s.DoneWhen}
		for _, f := range s.Files {
			if t.Files = text.Union(t.Files, []string{f.path()}); f.New {
				t.New = text.Union(t.New, []string{f.path()})
			} else if landmark := strings.TrimSpace(text.FirstLine(f.Landmark)); landmark != "" {
				t.Landmarks = append(t.Landmarks, planfile.Landmark{File: f.path(), Text: landmark})
			}
		}
		tasks[i] = t
	}
	return tasks
}

// numbers gives each step its number in the plan: the writer's order, but with
// every step after its blockers.
func (d draft) numbers() map[string]int {
	blockers, numbers := map[string][]string{}, map[string]int{}
	for _, s := range d.Steps {
		blockers[s.ID] = s.BlockedBy
	}
	var place func(id string)
	place = func(id string) {
		if numbers[id] == 0 {
			for _, blocker := range blockers[id] {
				place(blocker)
			}
			numbers[id] = len(numbers) + 1
		}
	}
	for _, s := range d.Steps {
		place(s.ID)
	}
	return numbers
}

// tasks returns the steps of a valid draft as the plan has them.
func (d draft) tasks() []planfile.Task {
	numbers, tasks := d.numbers(), make([]planfile.Task, len(d.Steps))
	for _, t := range d.asWritten() {
		n, blockers := numbers[t.ID], t.BlockedBy
		t.ID, t.BlockedBy = strconv.Itoa(n), nil
		for _, id := range text.Union(blockers) {
			t.BlockedBy = append(t.BlockedBy, strconv.Itoa(numbers[id]))
		}
		tasks[n-1] = planfile.Normal(t)
	}
	return tasks
}

// fileRow is a row of the table of files to change.
type fileRow struct {
	Path           string
	New            bool
	Changes, Steps []string
}

func (d draft) fileRows() (rows []fileRow) {
	numbers, index := d.numbers(), map[string]int{}
	for _, s := range slices.SortedFunc(slices.Values(d.Steps), func(a, b step) int { return numbers[a.ID] - numbers[b.ID] }) {
		for _, f := range s.Files {
			i, ok := index[f.path()]
			if !ok {
				i, index[f.path()], rows = len(rows), len(rows), append(rows, fileRow{Path: f.path()})
			}
			row := &rows[i]
			row.New, row.Steps = row.New || f.New, text.Union(row.Steps, []string{strconv.Itoa(numbers[s.ID])})
			row.Changes = text.Union(row.Changes, []string{cmp.Or(f.Change, s.Title)})
		}
	}
	return rows
}

// render lays a draft out as the plan's file. The findings carry the experts'
// claims, which code has confirmed, and the user's decisions word for word.
func (t *team) render(d draft) string {
	found := func(expert int, prose string) research {
		r := t.experts[expert].findings
		r.Summary = prose
		return r
	}
	return prompts.Render("plan-"+t.language, struct {
		draft
		Heading, Steps         string
		Files                  []fileRow
		Code, Impact, Patterns research
		Decisions              []steps.Decision
	}{
		d, text.Line(cmp.Or(d.Title, text.FirstLine(t.request)), 120), strings.TrimSpace(planfile.Steps(d.tasks(), t.language)), d.fileRows(),
		found(0, d.Structure), found(1, d.Dependencies), found(2, d.Conventions), t.decisions(),
	}) + "\n"
}

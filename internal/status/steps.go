package status

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
)

// Outcome is how a step stands.
type Outcome string

// The outcomes.
const (
	Underway Outcome = "running"
	Awaiting Outcome = "waiting" // for an answer
	Stopped  Outcome = "stopped" // before its end
	Passed   Outcome = "done"
	SentBack Outcome = "sent back" // a verdict other than approve, an invalid result, a conflict
	Broke    Outcome = "failed"    // a red check, or an agent that gave up
)

// Step is a turn, a run of the checks, a landing or a question.
type Step struct {
	Key  string           `json:"key"`
	Kind journal.StepKind `json:"kind"`
	// Name is a turn's role, or else "checks", "merge queue" or "question".
	Name    string `json:"name"`
	Task    string `json:"task,omitempty"`
	Agent   string `json:"agent,omitempty"`
	Worker  string `json:"worker,omitempty"` // of a fleet
	Attempt int    `json:"attempt,omitempty"`

	Started time.Time `json:"started"`
	// Finished is zero while it is Underway or Awaiting. That of a Stopped step
	// is the run's last sign of life.
	Finished time.Time `json:"finished,omitzero"`
	Outcome  Outcome   `json:"outcome"`
	// Critical says that it is on the chain of steps that decided how long the run took.
	Critical bool `json:"critical,omitempty"`

	// Doing is the latest thing in the transcript of a turn that is Underway, as one line.
	Doing    string         `json:"doing,omitempty"`
	Summary  string         `json:"summary,omitempty"`
	Verdict  role.Verdict   `json:"verdict,omitempty"`
	Findings []role.Finding `json:"findings,omitempty"`
	// From and To are set if the step changed files.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`

	Tokens  int64    `json:"tokens,omitempty"`
	CostUSD *float64 `json:"cost_usd,omitempty"`
}

var stepNames = map[journal.StepKind]string{journal.CheckStep: "checks", journal.LandStep: "merge queue", journal.QuestionStep: "question"}

// stepList is a run's steps, as far as they have been read.
type stepList struct {
	rows  []int64 // of each step
	steps []Step
	// taskOf holds the task that was last worked on in each scope. Only turns
	// store theirs.
	taskOf map[string]string
}

func (l *stepList) read(r *journal.Run) ([]Step, error) {
	var last int64
	var open []int64
	for i, row := range l.rows {
		if last = row; l.steps[i].Finished.IsZero() {
			open = append(open, row)
		}
	}
	stored, err := r.StepsAfter(last, open, journal.TurnStep, journal.CheckStep, journal.LandStep, journal.QuestionStep)
	if err != nil {
		return nil, err
	}
	if l.taskOf == nil {
		l.taskOf = map[string]string{}
	}
	for _, s := range stored {
		i, known := slices.BinarySearch(l.rows, s.Row)
		step, err := stepOf(s.Step)
		if err != nil {
			return nil, fmt.Errorf("read the stored step %s: %w", s.Key, err)
		}
		if known {
			step.Task = l.steps[i].Task
		} else {
			step.Task, l.rows, l.steps = l.task(s.Step), append(l.rows, s.Row), append(l.steps, Step{})
		}
		l.steps[i] = step
	}
	steps := slices.DeleteFunc(slices.Clone(l.steps), func(s Step) bool { return s.Name == "" })
	slices.SortStableFunc(steps, func(a, b Step) int { return a.Started.Compare(b.Started) })
	return steps, nil
}

func (l *stepList) task(s journal.Step) string {
	scope := path.Dir(path.Dir(s.Key))
	if s.Kind == journal.TurnStep {
		l.taskOf[scope] = s.Task
		return s.Task
	}
	for ; scope != "." && scope != "/"; scope = path.Dir(scope) {
		if task, ok := l.taskOf[scope]; ok {
			return task
		}
	}
	return ""
}

// turnData is what views need of a turn's stored progress or outcome.
type turnData struct {
	Skipped bool
	Failure *struct{ Kind, Message string }
	Result  struct {
		Summary  string
		Verdict  role.Verdict
		Findings []role.Finding
	}
	Commit       string
	Invalid      string
	Conversation struct{ Worker string }
	Progress     struct{ Conversation struct{ Worker string } } // of one that failed
}

// stepOf returns a Step with no Name for one that is not worth showing.
func stepOf(s journal.Step) (step Step, err error) {
	step = Step{
		Key: s.Key, Kind: s.Kind, Name: cmp.Or(s.Role, stepNames[s.Kind]), Agent: s.Agent, Attempt: s.Attempt,
		Started: s.Started, Finished: s.Finished, Outcome: Passed,
	}
	switch {
	case s.Kind == journal.TurnStep:
		err = step.readTurn(s)
	case s.Finished.IsZero():
	case s.Kind == journal.CheckStep:
		var report check.Report
		if err = json.Unmarshal(s.Data, &report); !report.Green() {
			step.Outcome = Broke
		}
		step.Summary = report.String()
	case s.Kind == journal.LandStep:
		err = step.readLanding(s.Data)
	default:
		var answer journal.Message
		if json.Unmarshal(s.Data, &answer) != nil { // an abort is stored among the questions
			step.Name = ""
		}
		step.Summary = strings.TrimSpace(fmt.Sprintf("%s (%s) %s", answer.Option, answer.Channel, answer.Text))
	}
	if s.Finished.IsZero() {
		step.Outcome = Underway
	}
	return step, err
}

func (step *Step) readTurn(s journal.Step) error {
	var data turnData
	// A result may be invalid, and a role may have findings of its own shape. The rest is read all the same.
	if err := json.Unmarshal(s.Data, &data); err != nil && !errors.As(err, new(*json.UnmarshalTypeError)) {
		return err
	}
	result := data.Result
	step.Worker = cmp.Or(data.Conversation.Worker, data.Progress.Conversation.Worker)
	step.Summary, step.Verdict, step.Findings = result.Summary, result.Verdict, result.Findings
	if data.Commit != "" && data.Commit != s.Input {
		step.From, step.To = s.Input, data.Commit
	}
	switch {
	case data.Skipped:
		step.Name = ""
	case data.Failure != nil:
		step.Outcome, step.Summary = Broke, data.Failure.Kind+": "+data.Failure.Message
	case data.Invalid != "":
		step.Outcome, step.Summary = SentBack, text.FirstLine(data.Invalid)
	case result.Verdict == role.Revise || result.Verdict == role.Reject:
		step.Outcome = SentBack
	}
	return nil
}

func (step *Step) readLanding(data json.RawMessage) error {
	var landing struct {
		Done      bool
		Conflicts []string
		Report    check.Report
	}
	err := json.Unmarshal(data, &landing)
	switch {
	case landing.Done:
		step.Summary = "landed"
	case len(landing.Conflicts) > 0:
		step.Outcome, step.Summary = SentBack, "conflicts in "+text.Some(landing.Conflicts)
	default:
		step.Outcome, step.Summary = SentBack, cmp.Or(landing.Report.String(), "the user has edited it")
	}
	return err
}

// Report returns the Markdown that a turn gave with its result, or "".
func Report(r *journal.Run, key string) (string, error) {
	s, err := r.LatestStep(key)
	var data struct{ Result role.Account }
	if s.Kind == journal.TurnStep {
		_ = json.Unmarshal(s.Data, &data) // an invalid result has no report
	}
	return data.Result.Report, err
}

// settleSteps adds what changes although a step does not: its cost, and whether
// anything is still working on it.
func (d *Detail) settleSteps(spending []journal.Spend) {
	latest := make(map[string]*Step, len(d.Steps)) // by key
	inTask := map[string]*Step{}
	lastSign := d.Created
	if n := len(d.Events); n > 0 {
		lastSign = d.Events[n-1].At
	}
	for i := range d.Steps {
		latest[d.Steps[i].Key], inTask[d.Steps[i].Task] = &d.Steps[i], &d.Steps[i]
	}
	wanted := map[string]bool{"": true}
	for _, t := range d.Tasks {
		wanted[t.ID] = t.State == journal.TaskRunning || t.State == journal.TaskFailed || d.Team
	}
	for i := range d.Steps {
		step := &d.Steps[i]
		if step.Outcome != Underway {
			continue
		}
		abreast := step.Task == "" || d.Team || d.Workflow == "design" // whose tasks take several steps at once
		current := latest[step.Key] == step && wanted[step.Task] && (abreast || inTask[step.Task] == step)
		if step.Kind == journal.QuestionStep && current && len(d.Questions) > 0 {
			step.Outcome = Awaiting
		} else if !d.Live || !current {
			step.Outcome, step.Finished = Stopped, step.Started
			if current && lastSign.After(step.Started) {
				step.Finished = lastSign
			}
		}
	}
	for _, spend := range spending {
		step := latest[spend.Step]
		if step == nil {
			continue
		}
		var total journal.Total
		total.Add(spend)
		if step.Tokens += total.Tokens(); step.CostUSD != nil {
			total.USD += *step.CostUSD
		}
		if spend.USD != nil {
			step.CostUSD = new(rounded(total.USD))
		}
	}
}

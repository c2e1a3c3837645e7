// Package status is the read model of a run: all that a view shows, worked out
// from the journal. Its JSON is part of the public contract.
package status

import (
	"path"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/journal"
)

// Run is where a run stands. Its slices are never nil.
type Run struct {
	ID       string        `json:"id"`
	Number   int           `json:"number"`
	Workflow string        `json:"workflow"`
	Title    string        `json:"title"`
	Branch   *string       `json:"branch"` // nil for a plan that is not being built
	Base     string        `json:"base"`
	Folder   string        `json:"folder"`
	Created  time.Time     `json:"created"`
	State    journal.State `json:"state"`
	// Live says that a process is working on the run, or waiting with it.
	Live    bool     `json:"live"`
	Waiting *Waiting `json:"waiting"`
	// Message is why the run stopped, where no question says so.
	Message string `json:"message,omitempty"`
	// Finished lists the commands that were carried through on the run.
	Finished  []string   `json:"finished"`
	Tasks     []Task     `json:"tasks"`
	Checks    []Check    `json:"checks"`
	Questions []Question `json:"questions"`
	Delivery  *Delivery  `json:"delivery"`
	// Team says that a team stands, which only disband ends.
	Team bool `json:"team"`
	// Unheard counts the feedback that waits for the run to go on.
	Unheard int `json:"unheard_feedback"`
	// Remarks is what the user should know although it held nothing back.
	Remarks []string `json:"remarks"`
	Usage   Usage    `json:"usage"`
	// UsageBy is set only where one run is asked for.
	UsageBy *Breakdown `json:"usage_by,omitempty"`
}

// Waiting is what a run waits for.
type Waiting struct {
	Reason journal.Reason `json:"reason"`
	Until  *time.Time     `json:"until"`
}

// Check is a check on the head of the run's branch.
type Check struct {
	Name  string      `json:"name"`
	State check.State `json:"state"`
	// Remembered says that the check did not run here, since it had run on the same files before.
	Remembered bool `json:"remembered,omitempty"`
}

// Question is an open question.
type Question struct {
	ID   string               `json:"id"`
	Kind journal.QuestionKind `json:"kind"`
	Task string               `json:"task,omitempty"`
	Text string               `json:"text"`
	// File is the document that is up for approval, whose edits the run takes with the answer.
	File    string   `json:"file,omitempty"`
	Options []string `json:"options"`
	Default *string  `json:"default"`
}

// Folder returns the run folder's path from the project's root.
func Folder(runID string) string { return path.Join(".orchestrator", runID) }

// Of reads the status of r. It takes no lock and writes nothing.
func Of(r *journal.Run) (Run, error) {
	s := Run{
		ID: r.ID, Number: r.Number, Workflow: r.Workflow, Title: r.Title, Base: r.Base,
		Folder: Folder(r.ID), Created: r.Created.UTC(), Finished: []string{}, Tasks: []Task{}, Checks: []Check{}, Questions: []Question{},
	}
	if r.Branch != "" {
		s.Branch = new(r.Branch)
	}
	if err := s.readState(r); err != nil {
		return s, err
	}
	open, err := r.OpenQuestions()
	if err != nil {
		return s, err
	}
	tasks, err := r.Tasks()
	if err != nil {
		return s, err
	}
	checks, err := r.BranchChecks()
	if err != nil {
		return s, err
	}
	total, err := r.Total()
	if err != nil {
		return s, err
	}
	remarks, err := r.Remarks()
	if err != nil {
		return s, err
	}
	s.Remarks = append([]string{}, remarks...)

	if s.Unheard, err = r.Unheard(); err != nil {
		return s, err
	}
	delivery, err := r.Delivery()
	if err != nil {
		return s, err
	}
	s.Delivery = deliveryOf(delivery)

	states := taskStates(tasks, open)
	for _, t := range tasks {
		state := states[t.ID]
		if (r.Cancelled || s.State == journal.Done) && state == journal.TaskRunning {
			state = journal.TaskPending
		}
		s.Tasks = append(s.Tasks, Task{ID: t.ID, Title: t.Title, State: state, BlockedBy: append([]string{}, t.BlockedBy...)})
	}
	for _, c := range checks {
		s.Checks = append(s.Checks, Check{c.Name, c.State, c.Remembered})
	}
	for _, q := range open {
		if !r.Cancelled {
			s.Questions = append(s.Questions, QuestionOf(q))
		}
	}
	s.Usage = usageOf(total)
	return s, nil
}

// Buildable reports whether the run is an approved plan that it has not built.
func (s Run) Buildable() bool {
	return s.Workflow == "plan" && s.Branch == nil && s.State == journal.Done
}

// QuestionOf returns q as views show it.
func QuestionOf(q journal.Question) Question {
	shown := Question{ID: q.ID(), Kind: q.Kind, Task: q.Task, Text: q.Text, File: q.File, Options: append([]string{}, q.Options...)}
	if q.Default != "" {
		shown.Default = &q.Default
	}
	return shown
}

// readState gives the run the standing of its most pressing stage.
func (s *Run) readState(r *journal.Run) (err error) {
	// A process stores its last standing before it lets go of the lock, and has
	// the lock before it stores its first. So only a stage that is running
	// between two looks that both find no lock was interrupted.
	if s.Live, err = r.Live(); err != nil {
		return err
	}
	stages, err := r.Stages()
	if err != nil {
		return err
	}
	order := []journal.State{journal.Running, journal.Waiting, journal.Failed, journal.Standby, journal.Done}
	standing := journal.Standing{State: journal.Done}
	for _, stage := range stages {
		if stage.State == journal.Done {
			s.Finished = append(s.Finished, stage.Command)
		}
		s.Team = s.Team || stage.Command == journal.TeamCommand && !stage.Over() && !r.Cancelled
		if i := slices.Index(order, stage.State); i >= 0 && i < slices.Index(order, standing.State) {
			standing = stage.Standing
		}
	}
	if standing.State == journal.Running && !s.Live {
		if s.Live, err = r.Live(); !s.Live {
			standing.State = journal.Interrupted
		}
	}
	if r.Cancelled {
		standing = journal.Standing{State: journal.Cancelled}
	}
	s.Stand(standing)
	return err
}

// Stand sets the run's state, with its cause.
func (s *Run) Stand(standing journal.Standing) {
	s.State, s.Message, s.Waiting = standing.State, standing.Message, nil
	if standing.State == journal.Waiting {
		s.Waiting = &Waiting{Reason: standing.Reason}
		if until := standing.Until.UTC(); !until.IsZero() {
			s.Waiting.Until = &until
		}
	}
}

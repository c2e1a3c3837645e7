package status

import (
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
)

// Task is a task of a run.
type Task struct {
	ID        string            `json:"id"`
	Title     string            `json:"title"`
	State     journal.TaskState `json:"state"`
	BlockedBy []string          `json:"blocked_by"`
}

// Tasks returns the plan of r, and each task's state by its ID.
func Tasks(r *journal.Run) ([]planfile.Task, map[string]journal.TaskState, error) {
	stored, err := r.Tasks()
	if err != nil {
		return nil, nil, err
	}
	open, err := r.OpenQuestions()
	plan := make([]planfile.Task, len(stored))
	for i, t := range stored {
		plan[i] = t.Task
	}
	return plan, taskStates(stored, open), err
}

// taskStates adds what is not stored: a task has failed while a question about
// its failure is open, and blocks all that wait for it.
func taskStates(tasks []journal.Task, open []journal.Question) map[string]journal.TaskState {
	states := make(map[string]journal.TaskState, len(tasks))
	dependents := map[string][]string{}
	for _, t := range tasks {
		states[t.ID] = t.State
		for _, blocker := range t.BlockedBy {
			dependents[blocker] = append(dependents[blocker], t.ID)
		}
	}
	var block func(id string)
	block = func(id string) {
		for _, dependent := range dependents[id] {
			if states[dependent] == journal.TaskPending {
				states[dependent] = journal.TaskBlocked
				block(dependent)
			}
		}
	}
	for _, q := range open {
		if q.Kind.Fails() && q.Task != "" {
			states[q.Task] = journal.TaskFailed
			block(q.Task)
		}
	}
	return states
}

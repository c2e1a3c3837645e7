package journal

import (
	"database/sql"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/planfile"
)

// TaskState is where a task stands.
type TaskState string

// The states of a task. TaskFailed and TaskBlocked are never stored: they
// follow from the open questions.
const (
	TaskPending TaskState = "pending"
	TaskRunning TaskState = "running"
	TaskHeld    TaskState = "held"
	TaskDone    TaskState = "done"
	TaskFailed  TaskState = "failed"
	TaskBlocked TaskState = "blocked"
	TaskSkipped TaskState = "skipped"
)

// Plan is the Entry that gives a run its tasks, in place of any earlier ones. A
// task that stays keeps its state.
type Plan []planfile.Task

func (p Plan) write(tx *sql.Tx, run int) error {
	if _, err := tx.Exec(`UPDATE tasks SET position = -1 WHERE run = ?`, run); err != nil {
		return err
	}
	for i, task := range p {
		state := TaskPending
		if task.Done {
			state = TaskDone
		}
		if _, err := tx.Exec(`INSERT INTO tasks VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET position = excluded.position, task = excluded.task,
			state = iif(state = 'pending' OR task ->> 'done', excluded.state, state)`, run, task.ID, i, asJSON(&task), state); err != nil {
			return err
		}
	}
	_, err := tx.Exec(`DELETE FROM tasks WHERE run = ? AND position < 0`, run)
	return err
}

// Mark is the Entry that sets a task's state.
type Mark struct {
	Task  string
	State TaskState
}

func (m Mark) write(tx *sql.Tx, run int) error {
	_, err := tx.Exec(`UPDATE tasks SET state = ? WHERE run = ? AND id = ?`, m.State, run, m.Task)
	return err
}

// Task is a task of a run's plan.
type Task struct {
	planfile.Task
	State TaskState
}

// Tasks returns the run's tasks in the plan's order.
func (r *Run) Tasks() ([]Task, error) {
	return list(r.j, func(t *Task) []any { return []any{asJSON(&t.Task), &t.State} },
		`SELECT task, state FROM tasks WHERE run = ? ORDER BY position`, r.Number)
}

// BranchChecks is the Entry that records checks on the head of the run's branch.
type BranchChecks struct {
	Report check.Report
	// Partial keeps the state of the checks that Report leaves out.
	Partial bool
}

func (b BranchChecks) write(tx *sql.Tx, run int) error {
	// Set-up is a result only while it fails.
	if _, err := tx.Exec(`DELETE FROM checks WHERE run = ? AND (name = ? OR NOT ?)`, run, check.Setup, b.Partial); err != nil {
		return err
	}
	for _, c := range b.Report {
		_, err := tx.Exec(`INSERT INTO checks VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET state = excluded.state, remembered = excluded.remembered`,
			run, c.Name, c.State, c.Remembered)
		if err != nil {
			return err
		}
	}
	return nil
}

// BranchChecks returns the checks on the run's branch, each with only its Name, State and Remembered.
func (r *Run) BranchChecks() (check.Report, error) {
	return list(r.j, func(c *check.Result) []any { return []any{&c.Name, &c.State, &c.Remembered} },
		`SELECT name, state, remembered FROM checks WHERE run = ? ORDER BY rowid`, r.Number)
}

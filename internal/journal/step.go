package journal

import (
	"database/sql"
	"encoding/json"
	"strings"
	"time"
)

// StepKind is what sort of thing a step did.
type StepKind string

// The kinds of step.
const (
	GroupStep    StepKind = "group"
	TurnStep     StepKind = "turn"
	CheckStep    StepKind = "check"
	LandStep     StepKind = "land"
	QuestionStep StepKind = "question"
	GitStep      StepKind = "git"
	ApplyStep    StepKind = "apply"   // its input is the commit that was applied
	PublishStep  StepKind = "publish" // its input is a digest of the content
	ImportStep   StepKind = "import"  // its input is the file's name
	OutsideStep  StepKind = "outside" // on the remote or the forge
	ReceiveStep  StepKind = "receive"
	VerifiedStep StepKind = "verified" // its input is a digest of the tree and the checks
	TolerateStep StepKind = "tolerate" // its outcome is the failures that hold nothing back
	NoTestsStep  StepKind = "no-tests" // the user has let the run go on without a test command
	NoteStep     StepKind = "note"     // a line of progress, a report, a task's state
)

// Step is a journalled unit of a run. As an Entry it adds the step, or brings
// an unfinished one up to date; a finished one never changes.
type Step struct {
	// Key and Input find the step. Input is the commit that it worked on, or a
	// digest of whatever else its outcome holds for.
	Key, Input string
	Kind       StepKind

	Role, Agent, Task string // of a turn
	Attempt           int

	Started, Finished time.Time
	// Data is the outcome once the step is finished, and until then what is
	// needed to go on with it.
	Data json.RawMessage
}

func (s Step) write(tx *sql.Tx, run int) error {
	_, err := tx.Exec(`INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET agent = excluded.agent, started = excluded.started, finished = excluded.finished, data = excluded.data WHERE finished = 0`,
		run, s.Key, s.Input, s.Kind, s.Role, s.Agent, s.Task, s.Attempt, millis{&s.Started}, millis{&s.Finished}, asJSON(&s.Data))
	return err
}

const stepColumns = `SELECT key, input, kind, role, agent, task, attempt, started, finished, data FROM steps `

func stepFields(s *Step) []any {
	return []any{&s.Key, &s.Input, &s.Kind, &s.Role, &s.Agent, &s.Task, &s.Attempt, millis{&s.Started}, millis{&s.Finished}, (*[]byte)(&s.Data)}
}

// Step returns the stored step, or the zero Step.
func (r *Run) Step(key, input string) (Step, error) {
	return first(list(r.j, stepFields, stepColumns+`WHERE run = ? AND key = ? AND input = ?`, r.Number, key, input))
}

// Steps returns the steps of one kind in the order in which they began.
func (r *Run) Steps(kind StepKind) ([]Step, error) {
	return list(r.j, stepFields, stepColumns+`WHERE run = ? AND kind = ? ORDER BY rowid`, r.Number, kind)
}

// LatestStep returns the step with that key that began last, or the zero Step.
func (r *Run) LatestStep(key string) (Step, error) {
	return first(list(r.j, stepFields, stepColumns+`WHERE run = ? AND key = ? ORDER BY rowid DESC`, r.Number, key))
}

// Row is a step with its place in the order in which steps were first stored.
type Row struct {
	Row int64
	Step
}

// StepsAfter returns the steps of some kinds that come after a Row or are among
// those to read again, in order.
func (r *Run) StepsAfter(row int64, again []int64, kinds ...StepKind) ([]Row, error) {
	return list(r.j, func(s *Row) []any { return append([]any{&s.Row}, stepFields(&s.Step)...) },
		strings.Replace(stepColumns, "key,", "rowid, key,", 1)+`
		WHERE rowid IN (SELECT rowid FROM steps WHERE run = ? AND rowid > ? UNION ALL SELECT value FROM json_each(?))
		AND kind IN (SELECT value FROM json_each(?)) ORDER BY rowid`,
		r.Number, row, asJSON(&again), asJSON(&kinds))
}

// Begun reports whether any step is stored inside the scope with that key.
func (r *Run) Begun(scope string) (bool, error) {
	// '0' is the byte after '/'.
	return first(list(r.j, itself[bool], `SELECT EXISTS (SELECT 1 FROM steps WHERE run = ? AND key > ? AND key < ?)`, r.Number, scope+"/", scope+"0"))
}

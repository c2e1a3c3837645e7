package journal

import (
	"database/sql"
	"strconv"
)

// QuestionKind is what a question is about.
type QuestionKind string

// The kinds of question.
const (
	Approval     QuestionKind = "approval"
	FromAgent    QuestionKind = "question"
	Objection    QuestionKind = "objection"
	RedBase      QuestionKind = "red_base"
	NoChecks     QuestionKind = "no_checks"
	NoSandbox    QuestionKind = "no_sandbox"
	OutOfScope   QuestionKind = "scope"
	TaskFailure  QuestionKind = "task_failed"
	AgentFailure QuestionKind = "agent_failed"
	GateFailure  QuestionKind = "gate_failed"
	Secret       QuestionKind = "secret"
	Push         QuestionKind = "push"
	SlowCI       QuestionKind = "ci_timeout"
	Dispute      QuestionKind = "dispute" // between members, or with feedback
	Reply        QuestionKind = "reply"
	Unreadable   QuestionKind = "unreadable" // a file that the user has edited
	Stack        QuestionKind = "stack"
	Rollback     QuestionKind = "rollback"
)

// Fails reports whether a run that stops at such a question has failed, rather
// than being in wait.
func (k QuestionKind) Fails() bool { return k == TaskFailure || k == AgentFailure || k == GateFailure }

// TakesFreeWords reports whether the answer may be something other than an option.
// The options of such a question come from an agent.
func (k QuestionKind) TakesFreeWords() bool { return k == FromAgent || k == NoChecks }

// Question is something that a person must answer or approve.
type Question struct {
	Number  int          `json:"-"` // given by Ask, from 1
	Kind    QuestionKind `json:"kind"`
	Task    string       `json:"task,omitempty"`
	Text    string       `json:"text"`
	File    string       `json:"file,omitempty"` // the user may edit it before they answer
	Options []string     `json:"options,omitempty"`
	Default string       `json:"default,omitempty"` // what --yes answers; empty if it must not
}

// ID is the name by which a person answers q.
func (q Question) ID() string { return "q" + strconv.Itoa(q.Number) }

// Ask opens the question of the step with that key and input, and returns it
// with its number. Asking again gives the same number, and with another input
// closes the earlier question.
func (r *Run) Ask(stage int, key, input string, q Question) (Question, error) {
	// What led up to the question must be readable by whoever sees it.
	if err := r.Write(); err != nil {
		return q, err
	}
	err := r.j.transact(func(tx *sql.Tx) error {
		if _, err := tx.Exec(`UPDATE questions SET withdrawn = 1 WHERE run = ? AND key = ? AND input != ?`, r.Number, key, input); err != nil {
			return err
		}
		return tx.QueryRow(`INSERT INTO questions (run, number, stage, key, input, question)
			VALUES (?1, (SELECT coalesce(max(number), 0) + 1 FROM questions WHERE run = ?1), ?2, ?3, ?4, ?5)
			ON CONFLICT (run, key, input) DO UPDATE SET withdrawn = 0 RETURNING number`,
			r.Number, stage, key, input, asJSON(&q)).Scan(&q.Number)
	})
	return q, err
}

// OpenQuestions returns the questions that still need an answer.
func (r *Run) OpenQuestions() ([]Question, error) {
	return list(r.j, func(q *Question) []any { return []any{asJSON(q), &q.Number} },
		`SELECT question, number FROM questions q WHERE run = ? AND NOT withdrawn
			AND NOT EXISTS (SELECT 1 FROM inbox WHERE run = q.run AND question = q.number) ORDER BY number`, r.Number)
}

// Withdraw is the Entry that closes a stage's unanswered questions, once the
// steps that asked them will not run again.
type Withdraw struct {
	Stage int
	Under string // only those whose keys begin with this
}

func (w Withdraw) write(tx *sql.Tx, run int) error {
	_, err := tx.Exec(`UPDATE questions SET withdrawn = 1 WHERE run = ?1 AND stage = ?2 AND substr(key, 1, length(?3)) = ?3`, run, w.Stage, w.Under)
	return err
}

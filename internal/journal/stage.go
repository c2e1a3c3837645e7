package journal

import (
	"database/sql"
	"time"
)

// State is where a run, or one of its stages, stands.
type State string

// The states. Interrupted is never stored: it is Running with no live process.
const (
	Running     State = "running"
	Waiting     State = "waiting"
	Interrupted State = "interrupted"
	Standby     State = "standby" // a team has nothing to do until it hears something
	Done        State = "done"
	Failed      State = "failed"
	Cancelled   State = "cancelled"
	// Outdated is a stage that has given way to a later one, or that was done
	// before the branch moved on. It is never a run's state.
	Outdated State = "outdated"
)

// Reason is what a run waits for.
type Reason string

// The reasons.
const (
	ForQuestion Reason = "question"
	ForAuth     Reason = "auth"
	ForLimit    Reason = "limit"
	ForBudget   Reason = "budget"
	ForCheckout Reason = "checkout" // the run's branch is checked out
	ForNetwork  Reason = "network"
	ForWorker   Reason = "worker" // of a fleet, or its server
	ForDisk     Reason = "disk"
)

// Standing is a state with its cause.
type Standing struct {
	State   State
	Reason  Reason    // when Waiting
	Until   time.Time // when the wait ends by itself, if it does
	Message string    // the cause and the remedy, for a person
}

// TeamCommand is the command of the stage in which a team stands.
const TeamCommand = "team"

// Stage is one command carried out on a run, such as run and later verify. As
// an Entry it adds or replaces the stage with its Seq.
type Stage struct {
	Seq     int // from 1
	Command string
	Next    []string // the commands to go on to once it is done
	Standing
}

func (s Stage) write(tx *sql.Tx, run int) error {
	_, err := tx.Exec(`INSERT OR REPLACE INTO stages VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		run, s.Seq, s.Command, asJSON(&s.Next), s.State, s.Reason, millis{&s.Until}, s.Message)
	return err
}

// Stages returns the run's stages in order. There is at least one.
func (r *Run) Stages() ([]Stage, error) {
	return list(r.j, func(s *Stage) []any {
		return []any{&s.Seq, &s.Command, asJSON(&s.Next), &s.State, &s.Reason, millis{&s.Until}, &s.Message}
	}, `SELECT seq, command, next, state, reason, until, message FROM stages WHERE run = ? ORDER BY seq`, r.Number)
}

// Over reports whether the stage has nothing left to do.
func (s Stage) Over() bool { return s.State == Done || s.State == Outdated }

package journal

import (
	"database/sql"
	"slices"
	"time"
)

// Level is the tone of an event.
type Level string

// The levels.
const (
	Info Level = "info"
	Good Level = "good"
	Warn Level = "warn"
	Bad  Level = "bad"
	// Remark is a warning that outlasts the progress.
	Remark Level = "remark"
)

// Event is a line of a run's progress.
type Event struct {
	Seq     int64     `json:"-"` // given when it is stored
	At      time.Time `json:"at"`
	Subject string    `json:"subject"` // a step's or a scope's key
	Level   Level     `json:"level"`
	Text    string    `json:"text"`
}

func (e Event) write(tx *sql.Tx, run int) error {
	_, err := tx.Exec(`INSERT INTO events (run, at, subject, level, text) VALUES (?, ?, ?, ?, ?)`, run, millis{&e.At}, e.Subject, e.Level, e.Text)
	return err
}

// Remarks returns the text of each event at the level Remark, once.
func (r *Run) Remarks() ([]string, error) {
	return list(r.j, itself[string], `SELECT text FROM events WHERE run = ? AND level = ? GROUP BY text ORDER BY min(seq)`, r.Number, Remark)
}

// Events returns the events after the one with that Seq.
func (r *Run) Events(after int64) ([]Event, error) { return r.LatestEvents(after, -1) }

// LatestEvents is Events for the last n, or all if n is negative.
func (r *Run) LatestEvents(after int64, n int) ([]Event, error) {
	events, err := list(r.j, func(e *Event) []any { return []any{&e.Seq, millis{&e.At}, &e.Subject, &e.Level, &e.Text} },
		`SELECT seq, at, subject, level, text FROM events WHERE run = ? AND seq > ? ORDER BY seq DESC LIMIT ?`, r.Number, after, n)
	slices.Reverse(events)
	return events, err
}

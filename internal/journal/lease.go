package journal

import (
	"database/sql"
	"errors"
	"fmt"
)

// Lease is a workspace in use. It outlives the process, so that a parked task
// keeps its edits and its conversations.
type Lease struct{ Workspace, Run, Holder string }

// Lease returns the workspace that holder has, and otherwise gives it the first
// free one of that kind, such as "agent-3".
func (j *Journal) Lease(run, holder, kind string) (name string, err error) {
	err = j.db.QueryRow(`SELECT workspace FROM leases WHERE run = ? AND holder = ?`, run, holder).Scan(&name)
	if !errors.Is(err, sql.ErrNoRows) {
		return name, wrap(err)
	}
	err = j.transact(func(tx *sql.Tx) error {
		for n := 1; ; n++ {
			name = fmt.Sprintf("%s-%d", kind, n)
			if taken, err := take(tx, Lease{name, run, holder}); taken || err != nil {
				return err
			}
		}
	})
	return name, err
}

// Take gives a holder one particular workspace, and reports whether it was free.
func (j *Journal) Take(l Lease) (taken bool, err error) {
	err = j.transact(func(tx *sql.Tx) (err error) {
		taken, err = take(tx, l)
		return err
	})
	return taken, err
}

func take(tx *sql.Tx, l Lease) (bool, error) {
	result, err := tx.Exec(`INSERT INTO leases VALUES (?, ?, ?) ON CONFLICT (workspace) DO NOTHING`, l.Workspace, l.Run, l.Holder)
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}

// Release frees the workspace that holder has, if any.
func (j *Journal) Release(run, holder string) error {
	_, err := j.db.Exec(`DELETE FROM leases WHERE run = ? AND holder = ?`, run, holder)
	return wrap(err)
}

// Leases returns the leases of every run.
func (j *Journal) Leases() ([]Lease, error) {
	return list(j, func(l *Lease) []any { return []any{&l.Workspace, &l.Run, &l.Holder} }, `SELECT workspace, run, holder FROM leases`)
}

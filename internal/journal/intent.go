package journal

import "database/sql"

// Intent says that a change has landed if Commit is on the run's branch. It is
// stored before the branch moves.
type Intent struct{ ID, Commit string }

func (i Intent) write(tx *sql.Tx, run int) error {
	_, err := tx.Exec(`INSERT OR IGNORE INTO intents VALUES (?, ?, ?)`, run, i.ID, i.Commit)
	return err
}

// Intents returns every stored Intent of the run.
func (r *Run) Intents() ([]Intent, error) {
	return list(r.j, func(i *Intent) []any { return []any{&i.ID, &i.Commit} }, `SELECT change, sha FROM intents WHERE run = ? ORDER BY rowid`, r.Number)
}

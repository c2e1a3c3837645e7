package journal

import "database/sql"

// File is a file of the run folder. As an Entry it adds or replaces it.
type File struct {
	Path string // relative to the run folder, with slashes
	Text string
}

func (f File) write(tx *sql.Tx, run int) error {
	_, err := tx.Exec(`INSERT OR REPLACE INTO files VALUES (?, ?, ?)`, run, f.Path, f.Text)
	return err
}

// FilePaths returns the path of each stored File.
func (r *Run) FilePaths() ([]string, error) {
	return list(r.j, itself[string], `SELECT path FROM files WHERE run = ?`, r.Number)
}

// FileText returns the content of a stored file, or "" if there is none.
func (r *Run) FileText(path string) (string, error) {
	return first(list(r.j, itself[string], `SELECT text FROM files WHERE run = ? AND path = ?`, r.Number, path))
}

// Package journal stores everything that a repository's runs have done, in
// one SQLite database under the git common directory.
//
// The tables, the step keys and the JSON in them are a format: what one
// release stored, every later one must open.
package journal

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	_ "modernc.org/sqlite" // the driver
)

// ErrNone is returned by Open for a repository in which nothing has run.
var ErrNone = errors.New("no journal")

// Journal is the database of one repository. It is safe for concurrent use,
// also by several processes.
type Journal struct {
	db  *sql.DB
	dir string

	preparing  sync.Mutex
	statements map[string]*sql.Stmt
}

const fileName = "journal.db"

// Open opens the journal under a git common directory, or returns ErrNone.
func Open(commonDir string) (*Journal, error) {
	dir := filepath.Join(commonDir, "tewake")
	if _, err := os.Stat(filepath.Join(dir, fileName)); errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNone
	}
	return open(dir)
}

// Create opens the journal under a git common directory, making it if need be.
func Create(commonDir string) (*Journal, error) {
	dir := filepath.Join(commonDir, "tewake")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the journal: %w", err)
	}
	return open(dir)
}

func open(dir string) (*Journal, error) {
	// Transactions begin with the write lock, because SQLite does not wait
	// when a reader tries to become a writer.
	options := url.Values{
		"_txlock": {"immediate"},
		"_pragma": {"busy_timeout(30000)", "synchronous(FULL)", "foreign_keys(1)"},
	}
	path := filepath.Join(dir, fileName)
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options.Encode()}).String())
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	// One connection queues this process's writers in Go, where waiting is
	// cheaper than in SQLite's sleeping busy handler.
	db.SetMaxOpenConns(1)
	j := &Journal{db: db, dir: dir, statements: map[string]*sql.Stmt{}}
	if err := j.migrate(); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), db.Close())
	}
	return j, nil
}

// Close releases the database.
func (j *Journal) Close() error { return j.db.Close() }

// Dir returns the folder of all that tewake keeps in the repository.
func (j *Journal) Dir() string { return j.dir }

// ID tells this journal from an earlier one at the same path.
func (j *Journal) ID() (id string, err error) {
	err = j.db.QueryRow(`SELECT id FROM identity`).Scan(&id)
	return id, wrap(err)
}

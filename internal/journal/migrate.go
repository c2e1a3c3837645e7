package journal

import (
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/tewake/tewake/internal/fault"
)

// A journal's version is the number of these that it has had. A released one
// is never edited.
//
//go:embed migrations/*.sql
var migrations embed.FS

func (j *Journal) migrate() error {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	if version, err := j.version(len(names)); err == nil && version == len(names) {
		return nil
	}

	// Switching to WAL fails, and does not wait, when two processes try at once.
	lock := flock.New(filepath.Join(j.dir, "migrate.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close() //nolint:errcheck // the lock ends with the file
	version, err := j.version(len(names))
	if err != nil {
		return err
	}
	if _, err := j.db.Exec(`PRAGMA journal_mode = WAL`); err != nil {
		return wrap(err)
	}
	return j.transact(func(tx *sql.Tx) error {
		for _, name := range names[version:] {
			script, err := migrations.ReadFile(name)
			if err != nil {
				return err
			}
			if _, err := tx.Exec(string(script)); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		_, err := tx.Exec(fmt.Sprintf(`PRAGMA user_version = %d`, len(names)))
		return err
	})
}

func (j *Journal) version(newest int) (version int, err error) {
	if err := j.db.QueryRow(`PRAGMA user_version`).Scan(&version); err != nil {
		return 0, wrap(err)
	}
	if version > newest {
		return 0, fault.New("this repository's journal has format %d, and this tewake reads up to %d", version, newest).
			Remedy("Install a newer tewake; the journal was not changed.")
	}
	return version, nil
}

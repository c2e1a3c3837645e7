package journal

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"syscall"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// wrap names the journal as an error's source, and a full disk as ENOSPC.
func wrap(err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*sqlite.Error](err); ok && (e.Code() == codes.SQLITE_FULL || e.Code() == codes.SQLITE_IOERR_SHMSIZE) {
		err = syscall.ENOSPC
	}
	return fmt.Errorf("journal: %w", err)
}

func (j *Journal) transact(f func(*sql.Tx) error) error {
	tx, err := j.db.Begin()
	if err != nil {
		return wrap(err)
	}
	if err := f(tx); err != nil {
		_ = tx.Rollback() // SQLite may have rolled back already
		return wrap(err)
	}
	return wrap(tx.Commit())
}

// prepared spares a query its parsing, which takes longer than most of them do.
func (j *Journal) prepared(query string) (*sql.Stmt, error) {
	j.preparing.Lock()
	defer j.preparing.Unlock()
	if statement := j.statements[query]; statement != nil {
		return statement, nil
	}
	statement, err := j.db.Prepare(query)
	j.statements[query] = statement
	return statement, err
}

// list returns a value for each row. fields gives the places to scan one into.
func list[T any](j *Journal, fields func(*T) []any, query string, args ...any) ([]T, error) {
	statement, err := j.prepared(query)
	if err != nil {
		return nil, wrap(err)
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return nil, wrap(err)
	}
	defer rows.Close() //nolint:errcheck // Err reports it
	var all []T
	for rows.Next() {
		var v T
		if err := rows.Scan(fields(&v)...); err != nil {
			return nil, wrap(err)
		}
		all = append(all, v)
	}
	return all, wrap(rows.Err())
}

// first returns the first of what list found, or the zero value.
func first[T any](all []T, err error) (v T, _ error) {
	if len(all) > 0 {
		v = all[0]
	}
	return v, err
}

func itself[T any](v *T) []any { return []any{v} }

// document is a JSON column.
type document[T any] struct{ v *T }

func asJSON[T any](v *T) document[T] { return document[T]{v} }

func (d document[T]) Value() (driver.Value, error) {
	b, err := json.Marshal(d.v)
	return string(b), err
}

func (d document[T]) Scan(src any) error {
	s, _ := src.(string)
	return json.Unmarshal([]byte(s), d.v)
}

// millis is a time column, in which 0 is the zero time.
type millis struct{ t *time.Time }

func (m millis) Value() (driver.Value, error) {
	if m.t.IsZero() {
		return int64(0), nil
	}
	return m.t.UnixMilli(), nil
}

func (m millis) Scan(src any) error {
	if n, _ := src.(int64); n != 0 {
		*m.t = time.UnixMilli(n)
	}
	return nil
}

package journal

import (
	"database/sql"
	"sync"
)

// Entry is something to store for a run. Entries reach the disk in the order
// in which they were given, and those of one call together.
type Entry interface {
	write(tx *sql.Tx, run int) error
}

type buffer struct {
	flushing sync.Mutex // held for a whole transaction
	mu       sync.Mutex
	pending  []Entry
}

// Add stores entries with the next Write. It is for what a resumed run would
// work out again, and saves that a sync of its own.
func (r *Run) Add(entries ...Entry) {
	r.buffer.mu.Lock()
	defer r.buffer.mu.Unlock()
	r.buffer.pending = append(r.buffer.pending, entries...)
}

// Write returns once entries, and all given before them, are on disk. Calls
// that arrive together share a transaction. After an error the entries stay
// pending, so no later one overtakes them.
func (r *Run) Write(entries ...Entry) error {
	r.Add(entries...)

	b := &r.buffer
	b.flushing.Lock()
	defer b.flushing.Unlock()
	b.mu.Lock()
	batch := b.pending
	b.mu.Unlock()
	if len(batch) == 0 {
		return nil
	}
	err := r.j.transact(func(tx *sql.Tx) error {
		for _, e := range batch {
			if err := e.write(tx, r.Number); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		b.mu.Lock()
		b.pending = append([]Entry(nil), b.pending[len(batch):]...)
		b.mu.Unlock()
	}
	return err
}

package journal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrLive is returned by Lock while another process works on the run, or holds it.
var ErrLive = errors.New("the run is live in another process")

// Lock is the right to work on a run. It ends with the process.
type Lock struct{ file *flock.Flock }

// Lock takes the run, or returns ErrLive.
func (r *Run) Lock() (*Lock, error) {
	// Live holds the lock for an instant, which must not pass for an owner.
	ctx, cancel := context.WithTimeout(context.Background(), 300*time.Millisecond)
	defer cancel()
	lock, err := r.AwaitLock(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrLive
	}
	return lock, err
}

// Hold keeps other processes from taking a run that is not live, and does not make it
// so. Several can hold it at once. For a live one it returns ErrLive.
func (r *Run) Hold() (*Lock, error) {
	if err := os.MkdirAll(r.Dir(), 0o700); err != nil {
		return nil, fmt.Errorf("lock %s: %w", r.ID, err)
	}
	file := flock.New(r.lockPath())
	if held, err := file.TryRLock(); err != nil {
		return nil, fmt.Errorf("lock %s: %w", r.ID, err)
	} else if !held {
		return nil, ErrLive
	}
	return &Lock{file}, nil
}

// AwaitLock takes the run once no other process has it.
func (r *Run) AwaitLock(ctx context.Context) (*Lock, error) {
	if err := os.MkdirAll(r.Dir(), 0o700); err != nil {
		return nil, fmt.Errorf("lock %s: %w", r.ID, err)
	}
	file := flock.New(r.lockPath())
	locked, err := file.TryLock()
	if err == nil && !locked {
		_, err = file.TryLockContext(ctx, 20*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", r.ID, err)
	}
	return &Lock{file}, nil
}

// Release lets another process take the run.
func (l *Lock) Release() { _ = l.file.Close() } // closing unlocks, whatever it reports

// Live reports whether some process has taken the run.
func (r *Run) Live() (bool, error) {
	file := flock.New(r.lockPath(), flock.SetFlag(os.O_RDONLY))
	free, err := file.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("look at the lock of %s: %w", r.ID, err)
	}
	return !free, file.Close()
}

func (r *Run) lockPath() string { return filepath.Join(r.Dir(), "lock") }

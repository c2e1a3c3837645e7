package proc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// Reap ends whatever a tewake that died left running under o's marks. The
// caller makes sure that no other live tewake uses the folder; children that
// this process is running are left alone.
func (o *Owner) Reap() error {
	entries, err := os.ReadDir(o.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("list leftover processes: %w", err)
	}
	var group errgroup.Group
	for _, entry := range entries {
		if entry.Type().IsRegular() && !live.has(entry.Name()) {
			group.Go(func() error { return o.reap(filepath.Join(o.dir, entry.Name())) })
		}
	}
	if err := group.Wait(); err != nil {
		return fmt.Errorf("end leftover processes: %w", err)
	}
	return nil
}

func (o *Owner) reap(path string) error {
	f, err := readRecord(path)
	if err == nil && f.Mark != "" && f.Boot == bootID() {
		err = f.stop(o.grace, func(process) bool { return false })
	}
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// createRecord starts the file that describes a family. It is only appended
// to, a JSON line at a time, so that a kill cannot lose what it held.
func createRecord(path string, f family) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if err := appendRecord(file, f); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func appendRecord(file *os.File, f family) error {
	return json.NewEncoder(file).Encode(f)
}

// readRecord returns the last whole line of a record, or the zero family.
func readRecord(path string) (family, error) {
	data, err := os.ReadFile(path)
	var last family
	for line := range bytes.Lines(data) {
		if f := (family{}); json.Unmarshal(line, &f) == nil {
			last = f
		}
	}
	return last, err
}

package testrun

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tewake/tewake/internal/check"
)

// A record is a line in the file that a hook in Python or JavaScript writes for a run.
type record struct {
	// Event is one of these:
	//   - "begin", the first, with Runner, Dir and Args
	//   - "pass", "skip" and "fail", for a test
	//   - "abort", for a failure that kept tests from running
	//   - "partial", if tests were left out or something else than a test may have failed
	//   - "end", unless the runner crashed
	Event  string   `json:"event"`
	Runner runner   `json:"runner"`
	Dir    string   `json:"dir"`
	Args   []string `json:"args"`
	// File is absolute. Name is the test's name in that file, or empty for the file itself.
	File    string `json:"file"`
	Name    string `json:"name"`
	Message string `json:"message"`
}

// recordedRuns returns the runs in the order in which they began.
func (w *Watcher) recordedRuns() ([]*run, error) {
	folder := filepath.Join(w.scratch, runsFolder)
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read the results of tests: %w", err)
	}
	var runs []*run
	for _, entry := range entries {
		r, err := w.readRun(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, fmt.Errorf("read the results of tests: %w", err)
		}
		if r != nil {
			runs = append(runs, r)
		}
	}
	return runs, nil
}

func (w *Watcher) readRun(name string) (*run, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read

	var r *run
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, 4*maxFileBytes)
	ended := false
	for lines.Scan() {
		var rec record
		// A line is cut short if the runner was killed.
		if json.Unmarshal(lines.Bytes(), &rec) != nil {
			break
		}
		switch {
		case rec.Event == "begin":
			r = w.newRun(rec.Runner, rec.Dir, rec.Args)
		case r != nil:
			ended = ended || rec.Event == "end"
			r.take(rec)
		}
	}
	if r != nil && !ended {
		r.take(record{Event: "abort", Message: "It ended before it had reported on all of its tests."})
	}
	return r, nil
}

func (r *run) take(rec record) {
	test := check.Test{Path: r.tally.names.path(rec.File), Message: rec.Message}
	switch {
	case test.Path != "" && rec.Name != "" && r.runner == pytest:
		test.Name = test.Path + "::" + rec.Name
	case test.Path != "" && rec.Name != "":
		test.Name = test.Path + " > " + rec.Name
	case test.Path != "" || rec.Name != "":
		test.Name = test.Path + rec.Name
	case r.dir == ".":
		test.Name = string(r.runner)
	default:
		test.Name = string(r.runner) + " in " + r.dir
	}
	switch rec.Event {
	case "pass":
		r.tally.pass(test.Name)
		if rec.Name == "" {
			r.tally.Unnamed++
		}
	case "skip":
		r.tally.skip(test.Name)
	case "fail":
		r.tally.fail(test)
	case "abort":
		r.tally.abort(test)
	case "partial":
		r.tally.Partial = true
	}
}

package journal

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	"github.com/tewake/tewake/internal/fault"
)

// Run is one run's part of the journal.
type Run struct {
	Number    int
	ID        string // such as 0007-user-auth
	Workflow  string
	Title     string
	Branch    string // empty for a plan that is not being built
	Base      string // the commit that the run started from
	Created   time.Time
	Cancelled bool

	j      *Journal
	buffer buffer
}

// Pins is what a run keeps from its start, in the shapes that its caller chose.
type Pins struct {
	Request  json.RawMessage
	Settings json.RawMessage
}

// NewRun describes a run to begin.
type NewRun struct {
	Workflow, Slug, Title, Base string
	// BranchPrefix and the run's ID make its branch. Empty means none.
	BranchPrefix string
	// After is the highest number that is taken outside the journal, such as by
	// a branch or a folder.
	After int
	Pins  Pins
	Next  []string // the commands to go on to
}

// Begin gives a run the next number and its first stage, and returns it locked.
func (j *Journal) Begin(n NewRun) (*Run, *Lock, error) {
	r := &Run{Workflow: n.Workflow, Title: n.Title, Base: n.Base, Created: time.Now(), j: j}
	var lock *Lock
	err := j.transact(func(tx *sql.Tx) (err error) {
		if err := tx.QueryRow(`SELECT max(coalesce(max(number), 0), ?) + 1 FROM runs`, n.After).Scan(&r.Number); err != nil {
			return err
		}
		r.ID = fmt.Sprintf("%04d-%s", r.Number, n.Slug)
		if n.BranchPrefix != "" {
			r.Branch = n.BranchPrefix + r.ID
		}
		// Before the commit, so that nobody sees the new run as interrupted.
		if lock, err = r.Lock(); err != nil {
			return err
		}
		if _, err := tx.Exec(`INSERT INTO runs (number, id, workflow, title, branch, base, created) VALUES (?, ?, ?, ?, ?, ?, ?)`,
			r.Number, r.ID, r.Workflow, r.Title, r.Branch, r.Base, millis{&r.Created}); err != nil {
			return err
		}
		if err := n.Pins.write(tx, r.Number); err != nil {
			return err
		}
		return Stage{Seq: 1, Command: n.Workflow, Next: n.Next, Standing: Standing{State: Running}}.write(tx, r.Number)
	})
	if err != nil {
		if lock != nil {
			lock.Release()
		}
		return nil, nil, err
	}
	return r, lock, nil
}

// Runs returns every run, oldest first.
func (j *Journal) Runs() ([]*Run, error) { return j.runs(`ORDER BY number`) }

// Current returns the newest runs and all earlier ones that may have something left to
// do, oldest first, and how many that leaves out.
func (j *Journal) Current(newest int) (runs []*Run, others int, err error) {
	runs, err = j.runs(`WHERE number IN (SELECT number FROM runs ORDER BY number DESC LIMIT ?) OR NOT cancelled AND number IN
		(SELECT run FROM stages WHERE state NOT IN (?, ?) UNION SELECT run FROM inbox WHERE kind = ?) ORDER BY number`, newest, Done, Outdated, Feedback)
	if err != nil {
		return nil, 0, err
	}
	all, err := first(list(j, itself[int], `SELECT count(*) FROM runs`))
	return runs, all - len(runs), err
}

// Find returns the run that ref names: its ID, its number, or "last".
func (j *Journal) Find(ref string) (*Run, error) {
	var found []*Run
	var err error
	if number, notNumber := strconv.Atoi(ref); notNumber == nil {
		found, err = j.runs(`WHERE number = ?`, number)
	} else if ref == "last" {
		found, err = j.runs(`ORDER BY number DESC LIMIT 1`)
	} else {
		found, err = j.runs(`WHERE id = ?`, ref)
	}
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, fault.New("this repository has no run %q", ref).
			Remedy("Give a run's full id, its number, or `last`; `tewake status` lists them.")
	}
	return found[0], nil
}

func (j *Journal) runs(clause string, args ...any) ([]*Run, error) {
	return list(j, func(p **Run) []any {
		r := &Run{j: j}
		*p = r
		return []any{&r.Number, &r.ID, &r.Workflow, &r.Title, &r.Branch, &r.Base, millis{&r.Created}, &r.Cancelled}
	}, `SELECT number, id, workflow, title, branch, base, created, cancelled FROM runs `+clause, args...)
}

// Dir is the run's private folder beside the journal.
func (r *Run) Dir() string { return filepath.Join(r.j.dir, "runs", r.ID) }

// LogDir holds the run's transcripts and check output, named by step key.
func (r *Run) LogDir() string { return filepath.Join(r.Dir(), "logs") }

// Pins returns what the run pinned.
func (r *Run) Pins() (p Pins, err error) {
	err = r.j.db.QueryRow(`SELECT request, settings FROM pins WHERE run = ?`, r.Number).Scan(asJSON(&p.Request), asJSON(&p.Settings))
	return p, wrap(err)
}

// Settings returns that part of Pins alone.
func (r *Run) Settings() (settings json.RawMessage, err error) {
	err = r.j.db.QueryRow(`SELECT settings FROM pins WHERE run = ?`, r.Number).Scan(asJSON(&settings))
	return settings, wrap(err)
}

func (p Pins) write(tx *sql.Tx, run int) error {
	_, err := tx.Exec(`INSERT OR REPLACE INTO pins VALUES (?, ?, ?)`, run, asJSON(&p.Request), asJSON(&p.Settings))
	return err
}

// Branching gives a run that has no branch its name and its base, together with
// what it pins from then on.
func (r *Run) Branching(branch, base string, pins Pins) error {
	err := r.j.transact(func(tx *sql.Tx) error {
		if _, err := tx.Exec(`UPDATE runs SET branch = ?, base = ? WHERE number = ?`, branch, base, r.Number); err != nil {
			return err
		}
		return pins.write(tx, r.Number)
	})
	if err == nil {
		r.Branch, r.Base = branch, base
	}
	return err
}

// Cancel ends the run for good.
func (r *Run) Cancel() error {
	if _, err := r.j.db.Exec(`UPDATE runs SET cancelled = 1 WHERE number = ?`, r.Number); err != nil {
		return wrap(err)
	}
	r.Cancelled = true
	return nil
}

package remote

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/forge"
)

// CIEnd is how a wait for CI ended.
type CIEnd string

// The ends of a wait for CI.
const (
	Finished   CIEnd = "finished"
	NoCI       CIEnd = "none"       // no job appeared within the grace period
	TimedOut   CIEnd = "timeout"    // jobs did not finish, or did not appear where CI is known to be
	Conflict   CIEnd = "conflict"   // with the base, so CI may never start
	Superseded CIEnd = "superseded" // someone has pushed to the branch
)

// CI is the result of CI on one commit. It is stored.
type CI struct {
	End    CIEnd     `json:"end"`
	Passed []string  `json:"passed,omitempty"`
	Flaky  []string  `json:"flaky,omitempty"`   // of those, the jobs that were run again
	OnBase []string  `json:"on_base,omitempty"` // failed, as on the base
	Failed []Failure `json:"failed,omitempty"`
	Slow   []string  `json:"slow,omitempty"` // still pending
}

// Seen reports whether any job has appeared.
func (c CI) Seen() bool { return len(c.Passed)+len(c.OnBase)+len(c.Failed)+len(c.Slow) > 0 }

// Watch is a wait for CI on one commit. It keeps its place across errors.
type Watch struct {
	Pull           int
	Branch, Commit string
	// Known says that the project has CI, so that no jobs means not yet. Unlikely
	// says that an earlier commit had none, and shortens the grace period.
	Known, Unlikely bool

	began  time.Time
	rerun  map[string]string // the names of the jobs that run again, by the IDs of their failures
	looked bool
	last   []forge.Job
}

// AwaitCI polls until the wait has an end. Each failed job is run once more
// where the forge allows.
func (r *Remote) AwaitCI(ctx context.Context, w *Watch) (CI, error) {
	if w.began.IsZero() {
		w.began, w.rerun = time.Now(), map[string]string{}
	}
	for pause := time.Duration(0); ; {
		before := w.last
		if ci, err := r.look(ctx, w); err != nil || ci.End != "" {
			return ci, err
		}
		if !slices.Equal(before, w.last) {
			pause = 0
		}
		pause = r.Pace.After(pause)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return CI{}, ctx.Err()
		}
	}
}

func (r *Remote) look(ctx context.Context, w *Watch) (CI, error) {
	pull, err := r.OpenPull(ctx, w.Pull)
	if err != nil {
		return CI{}, err
	}
	if pull.Head != w.Commit { // or the forge has not noticed the push yet
		if head, err := r.Head(ctx, r.Push.Name, w.Branch); err != nil || head != w.Commit {
			return CI{End: Superseded}, err
		}
	}
	if conflicts, err := r.conflicts(ctx, pull, w.Commit, !w.looked); err != nil || conflicts {
		return CI{End: Conflict}, err
	}
	jobs, err := r.Forge.Jobs(ctx, w.Commit)
	if err != nil {
		return CI{}, err
	}
	// One job may be done before the next is announced, so two looks must agree.
	steady := slices.Equal(jobs, w.last)
	w.last, w.looked = jobs, true

	ci, failed := w.sort(jobs)
	waited, grace := time.Since(w.began), r.Pace.Grace
	if w.Unlikely {
		grace /= 4
	}
	switch {
	case len(jobs) > 0 && len(ci.Slow) == 0:
		if !steady {
			return CI{}, nil
		}
		return r.conclude(ctx, w, pull.Base, ci, failed)
	case len(jobs) == 0 && !w.Known && waited >= grace:
		ci.End = NoCI
	case waited >= r.Pace.CI && len(failed) > 0: // no need to ask about the rest before this is mended
		return r.conclude(ctx, w, pull.Base, ci, failed)
	case waited >= r.Pace.CI:
		ci.End = TimedOut
	}
	return ci, nil
}

func (w *Watch) sort(jobs []forge.Job) (ci CI, failed []forge.Job) {
	again := slices.Sorted(maps.Values(w.rerun))
	for _, job := range jobs {
		_, replaced := w.rerun[job.ID]
		switch {
		case job.State == forge.Pending, replaced:
			ci.Slow = append(ci.Slow, job.Name)
		case job.State == forge.Failed:
			failed = append(failed, job)
		default:
			if ci.Passed = append(ci.Passed, job.Name); slices.Contains(again, job.Name) {
				ci.Flaky = append(ci.Flaky, job.Name)
			}
		}
	}
	for _, name := range again { // between two tries a job may not be listed
		if !slices.ContainsFunc(jobs, func(job forge.Job) bool { return job.Name == name }) {
			ci.Slow = append(ci.Slow, name)
		}
	}
	return ci, failed
}

// conclude looks into the failures. It leaves End empty if some are run again.
func (r *Remote) conclude(ctx context.Context, w *Watch, base string, ci CI, failed []forge.Job) (CI, error) {
	if len(failed) > 0 {
		broken, err := r.failingOn(ctx, base)
		if err != nil {
			return CI{}, err
		}
		failed = slices.DeleteFunc(failed, func(job forge.Job) bool {
			if slices.Contains(broken, job.Name) {
				ci.OnBase = append(ci.OnBase, job.Name)
			}
			return slices.Contains(broken, job.Name)
		})
	}
	if len(failed) > 0 && len(w.rerun) == 0 && len(ci.Slow) == 0 {
		again, err := r.Forge.Rerun(ctx, failed)
		for _, job := range again {
			w.rerun[job.ID] = job.Name
		}
		if err != nil || len(again) > 0 {
			return CI{}, err
		}
	}
	for _, job := range failed {
		failure, err := r.failure(ctx, job)
		if err != nil {
			return CI{}, err
		}
		ci.Failed = append(ci.Failed, failure)
	}
	if ci.End = Finished; len(ci.Failed) == 0 && len(ci.Slow) > 0 {
		ci.End = TimedOut
	}
	return ci, nil
}

func (r *Remote) failingOn(ctx context.Context, branch string) (names []string, err error) {
	heads, err := r.list(ctx, r.Base.Name)
	if err != nil || heads.Branches[branch] == "" {
		return nil, err
	}
	jobs, err := r.Forge.Jobs(ctx, heads.Branches[branch])
	for _, job := range jobs {
		if job.State == forge.Failed {
			names = append(names, job.Name)
		}
	}
	return names, err
}

// Package testrun tells the tests of a check apart.
//
// It leaves the check's command as it is, and puts hooks in its environment by
// which a test runner reports what it did, however deep in scripts it starts.
// Separately it reads the command, to learn whether those reports are the whole
// reason for its exit code. docs/test-results.md describes both.
package testrun

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/tewake/tewake/internal/check"
)

// Watcher follows one run of a check.
type Watcher struct {
	// Line is the line for sh to run in place of the check's own.
	Line string
	// Env is the whole environment for Line.
	Env []string

	root    string // without symbolic links, as runners report paths
	scratch string
	token   string // begins the lines that hooks put in the output
	steps   []step
	hooked  []runner
	report  *junitReport // nil if the check has none
	crash   crashFinder
	stream  *stream
	names   *cleaner
}

// Watch prepares to run a check in the workspace root. It writes only to
// scratch, an empty folder outside the workspace that the command can write to
// and that must stay until Tests has returned. Both paths are absolute.
// Call it just before the command
// starts, since it notes which report files are there already.
func Watch(spec check.Spec, root, scratch string, env []string) (*Watcher, error) {
	realRoot, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, fmt.Errorf("watch the tests of %s: %w", spec.Name, err)
	}
	// The hooks find themselves by their real path, and must recognise it in the environment.
	scratch, err = filepath.EvalSymlinks(scratch)
	if err != nil {
		return nil, fmt.Errorf("watch the tests of %s: %w", spec.Name, err)
	}
	command := readSteps(os.DirFS(realRoot), spec.Dir, spec.Run, env)
	w := &Watcher{
		Line:    spec.Run,
		Env:     slices.Clone(env),
		root:    realRoot,
		scratch: scratch,
		token:   "tewake-" + rand.Text(),
		steps:   command.steps,
		hooked:  likelyRunners(os.DirFS(realRoot), spec.Dir, command.steps),
		names:   newCleaner(root, realRoot),
	}
	if spec.Report != "" {
		w.report, err = newJUnitReport(spec, realRoot)
		if err != nil {
			return nil, err
		}
	}
	if err := w.installHooks(!command.mayReadVariables); err != nil {
		return nil, fmt.Errorf("watch the tests of %s: %w", spec.Name, err)
	}
	return w, nil
}

// Output returns the writer for both the stdout and the stderr of Line, which
// must be one pipe. It writes to log what a person would have seen without a
// Watcher. Close does not close log.
func (w *Watcher) Output(log io.Writer) io.WriteCloser {
	w.stream = &stream{watcher: w, log: log}
	if w.report != nil {
		w.stream.log = io.MultiWriter(log, &w.crash)
	}
	return w.stream
}

// Tests returns the tests of the command, once it has ended and its Output is
// closed. It returns nil if they cannot be told apart.
//
// It does not know the command's exit code. If the command failed and no test
// did, it failed for another reason, whatever Partial says.
//
// A report that the user configured, and that is malformed or was not written, is
// a *fault.Input. That is also what a command leaves that fails early, as when
// the code does not compile, so the configuration is surely at fault only if the
// command passed.
func (w *Watcher) Tests() (*check.Tests, error) {
	runs, err := w.recordedRuns()
	if err != nil {
		return nil, err
	}
	if w.stream != nil {
		runs = append(w.stream.runs, runs...)
	}
	tests := w.combine(runs)
	if w.report == nil {
		return tests, nil
	}

	reported, err := w.report.read(w.names)
	if reported == nil || err != nil {
		return tests, err
	}
	if tests == nil {
		reported.Partial = reported.Partial || w.crash.found || !endsInReport(os.DirFS(w.root), w.steps)
	} else {
		// Only the runner itself says whether it stopped early.
		reported.Partial = reported.Partial || tests.Partial || len(tests.Failed) > len(reported.Failed)
	}
	return reported, nil
}

// A run is one start of a test runner, as its hook saw it.
type run struct {
	runner runner
	dir    string // from the project's root
	args   []string
	tally  tally
}

func (w *Watcher) newRun(kind runner, absoluteDir string, args []string) *run {
	return &run{runner: kind, dir: w.names.path(absoluteDir), args: args, tally: tally{names: w.names}}
}

// combine returns the tests of all runs, or nil if there was none.
func (w *Watcher) combine(runs []*run) *check.Tests {
	if len(runs) == 0 {
		return nil
	}
	all := tally{names: w.names}
	for _, r := range runs {
		all.add(&r.tally)
	}
	all.Partial = all.Partial || !endsInRun(w.steps, runs)
	return all.result()
}

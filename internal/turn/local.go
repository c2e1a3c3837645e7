package turn

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"golang.org/x/sync/semaphore"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/isolate"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/redact"
	"github.com/tewake/tewake/internal/submit"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/workspace"
)

// Verdicts remembers how checks ended. *journal.Journal documents the methods.
type Verdicts interface {
	Recall(fingerprint string) (journal.Verdict, error)
	Remember(journal.Verdict) error
}

// Options is what a Local works with.
type Options struct {
	Run string
	// Shown, if set, is the run's name for agents. Worker is set on one of a fleet.
	Shown, Worker string
	Repo          *git.Repo
	Pool          *workspace.Pool
	Agents        map[string]agent.Agent
	Procs         *proc.Owner
	Verdicts      Verdicts
	Masker        *redact.Masker
	// LogDir receives transcripts and check output, named by step key.
	LogDir string
	// CheckJobs is how many commits are checked at once.
	CheckJobs int
	// Withheld names further variables that agents, checks and hooks do not get.
	Withheld []string
	Sandbox  Sandbox
}

// Local carries out one run's turns and checks. It is safe for concurrent use.
type Local struct {
	Options
	isolator *isolate.Isolator
	submit   submit.Server
	tools    toolchains
	checkers *checkers
	// turns is held with the weight 1 by each turn, and with allTurns by a check that no agent may disturb.
	turns   *semaphore.Weighted
	learned sync.Map // how each copied file was when learnCopies last read it, by its name
}

const allTurns = math.MaxInt32

// NewLocal returns a Local, which must be closed.
func NewLocal(o Options) *Local {
	environ := proc.Without(proc.Environ(), o.Withheld...)
	return &Local{Options: o, isolator: isolate.New(o.Repo, environ), checkers: newCheckers(o.CheckJobs), turns: semaphore.NewWeighted(allTurns)}
}

// Release frees the workspace of a holder whose turns are over.
func (l *Local) Release(holder string) error { return l.Pool.Release(l.Run, holder) }

// Close stops the submit tool and frees the workspaces of checks. No call may
// be under way.
func (l *Local) Close() error {
	err := errors.Join(l.submit.Close(), l.tools.settings.Remove())
	for _, holder := range l.checkers.holders {
		err = errors.Join(err, l.Release(holder))
	}
	return err
}

// Environment returns what isolator makes of the user's environment for ws as it is now.
func Environment(ctx context.Context, isolator *isolate.Isolator, ws *workspace.Workspace) ([]string, error) {
	env, err := isolator.Env(ctx, isolate.Workspace{Dir: ws.Dir, Commit: ws.Left(), Private: ws.Private, SetUp: ws.SetupStamp() != ""})
	return append(env, ws.Env()...), err
}

// noRoom returns syscall.ENOSPC if a disk that work in ws needs is full. A failure
// there then says nothing of the work, and must not count against it.
func noRoom(ws *workspace.Workspace) error {
	for _, dir := range []string{ws.Dir, os.TempDir()} {
		if git.DiskFull(dir) {
			return &fs.PathError{Op: "work in", Path: dir, Err: syscall.ENOSPC}
		}
	}
	return nil
}

// logFile is a transcript or a command's output, with credentials masked.
type logFile struct {
	io.WriteCloser
	capped io.Closer // nil for a transcript
	file   *os.File
}

// openLog opens the log with that name. flag is os.O_APPEND for a transcript, which is
// kept whole, or os.O_TRUNC for the output of a command, which is capped.
func (l *Local) openLog(name string, flag int) (*logFile, error) {
	path := LogFile(l.LogDir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, fmt.Errorf("open a log: %w", err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o600)
	if err != nil {
		return nil, fmt.Errorf("open a log: %w", err)
	}
	if flag == os.O_APPEND {
		return &logFile{l.Masker.Writer(file), nil, file}, nil
	}
	// Masking comes first, or a cut could leave half of a value.
	capped := toolchain.CapLog(file)
	return &logFile{l.Masker.Writer(capped), capped, file}, nil
}

func (f *logFile) Close() error {
	err := f.WriteCloser.Close()
	if f.capped != nil {
		err = errors.Join(err, f.capped.Close())
	}
	return errors.Join(err, f.file.Close())
}

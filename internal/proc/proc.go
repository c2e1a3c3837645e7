// Package proc owns child processes: it bounds their time, and ends all that
// they start, even after tewake itself was killed.
//
// A child starts in a session of its own, with a random mark in its
// environment. Its descendants are found by that mark, by session and by
// descent. Processes in tewake's own session are never signalled or waited
// for, so plain os/exec is safe beside this package as long as it does not ask
// for a new session.
package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	"github.com/tewake/tewake/internal/sandbox"
)

// MarkVar is the environment variable that holds a child's mark.
const MarkVar = "TEWAKE_TURN"

// The reasons, beside its context, for which Run stops a child.
var (
	ErrTimeout = errors.New("ran past its time limit")
	ErrIdle    = errors.New("printed nothing for too long")
)

// Command is a program to run.
type Command struct {
	// Args is the program and its arguments. A program without a slash is
	// looked for on Env's PATH; a relative one is relative to Dir.
	Args []string
	Dir  string
	Env  []string // nil means Environ()
	// Sandbox confines the program. The zero value does not.
	Sandbox sandbox.Policy

	// Stdin need not be read by the child. Nil is empty.
	Stdin io.Reader
	// Stdout and Stderr are not used after Run returns. If they are the same
	// writer it gets the output in the order printed; otherwise they are
	// called concurrently. Nil discards. A write error stops the child.
	Stdout, Stderr io.Writer

	// Timeout bounds the whole run, and Idle the time without output. Zero is
	// no bound. Time that tewake spends suspended counts toward neither.
	Timeout, Idle time.Duration

	// Done, if set, reports whether the child has printed all that is wanted
	// of it. It is asked once standard output has been silent for Linger, and
	// when a bound is reached. A child that is done is stopped without error.
	Done   func() bool
	Linger time.Duration

	// WatchPorts asks for Exit.OtherPorts.
	WatchPorts bool
}

// Exit is how a child ended.
type Exit struct {
	Code     int  // 128 plus the signal's number if one ended it, as in a shell
	Lingered bool // it was stopped when Done, so Code says nothing of its work
	// OtherPorts holds the ServedPorts of other families that were seen while it ran.
	OtherPorts []int
}

// Owner runs children and keeps their marks on disk. It is safe for
// concurrent use.
type Owner struct {
	dir   string
	grace time.Duration // between SIGTERM and SIGKILL
}

// NewOwner returns an Owner that records its live children in dir, which is
// created on demand.
func NewOwner(dir string) *Owner {
	return &Owner{dir: dir, grace: 3 * time.Second}
}

// Run runs c, and returns once it and all that it started have ended. An exit
// code other than zero is not an error. The error is ErrTimeout, ErrIdle,
// ctx's error, or wraps the reason why c could not start or its output could
// not be written.
func (o *Owner) Run(ctx context.Context, c Command) (Exit, error) {
	if err := ctx.Err(); err != nil {
		return Exit{}, err
	}
	ch, err := o.start(c)
	if err != nil {
		return Exit{}, err
	}
	var exit Exit
	stopWatching := func() []int { return nil }
	if c.WatchPorts {
		stopWatching = watchPorts(ch.Mark)
	}
	if err = ch.launch.Await(); err != nil {
		err = fmt.Errorf("start %s: %w", c.Args[0], err)
	} else {
		exit.Lingered, err = ch.watch(ctx, c)
	}
	exit.OtherPorts = stopWatching()
	ch.end(o.grace)
	ch.launch.Close()
	if writeErr := ch.pipes.close(); writeErr != nil {
		err = fmt.Errorf("write output of %s: %w", c.Args[0], writeErr)
	}
	exit.Code = ch.code()
	return exit, err
}

func exitCode(state *os.ProcessState) int {
	if state == nil {
		return -1
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

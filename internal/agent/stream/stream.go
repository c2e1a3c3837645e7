// Package stream runs an agent's process and hands its output to the adapter
// line by line. It holds what all adapters share: the transcript, the bounds
// on time and memory, and the failures that look the same for every agent.
package stream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/proc"
)

// linger is how long a process may stay, silent, after its last event.
const linger = 2 * time.Second

// Parser follows an agent's standard output. Its methods are never called
// concurrently.
type Parser interface {
	// Line takes a line that is not blank, and must not keep it. A failure
	// stops the process, and is what Run returns.
	Line(line []byte) *agent.Failure
	// Done reports whether the lines so far end the turn.
	Done() bool
}

// Process is what an adapter starts for a turn.
type Process struct {
	Name  string // of the program in messages, if Args[0] only starts it
	Args  []string
	Env   []string // the whole environment
	Stdin string
	// Replies, if set, follows Stdin, for a program that is talked to while it
	// runs. The caller unblocks it once Run has returned.
	Replies io.Reader
	// OnStderr, if set, takes each line of standard error, and must not keep
	// it. It is never called concurrently with the Parser.
	OnStderr func(line []byte)
}

// Exit is how a process ended.
type Exit struct {
	Program string
	Code    int    // 0 if it was stopped for lingering
	Stderr  string // the last few thousand bytes
	Skipped bool   // a line of standard output was longer than MaxLine
}

// Run runs p within req's bounds. The error is as for agent.Agent's Run. If it
// is nil, the turn's outcome is for the adapter to tell from parser and Exit.
func Run(ctx context.Context, req agent.Request, p Process, parser Parser) (Exit, error) {
	running, stop := context.WithCancel(ctx)
	defer stop()
	out := newOutput(req.Transcript, parser, p.OnStderr, stop)
	var stdin io.Reader = strings.NewReader(p.Stdin)
	if p.Replies != nil {
		stdin = io.MultiReader(stdin, p.Replies)
	}
	defer holdPlaces(req.Sandbox)()
	exit, err := req.Procs.Run(running, proc.Command{
		Args: p.Args, Dir: req.Dir, Env: p.Env, Sandbox: req.Sandbox,
		Stdin: stdin, Stdout: &out.stdout, Stderr: &out.stderr,
		Timeout: req.Timeout, Idle: req.Idle,
		Done: out.done, Linger: linger,
	})
	if flushErr := out.flush(); flushErr != nil {
		err = fmt.Errorf("write transcript: %w", flushErr)
	}
	name := cmp.Or(p.Name, p.Args[0])
	result := Exit{Program: name, Code: exit.Code, Stderr: out.stderrTail(), Skipped: out.stdout.skipped}
	if exit.Lingered {
		result.Code = 0
	}

	switch {
	case out.failure != nil && ctx.Err() == nil && (err == nil || errors.Is(err, context.Canceled)):
		return result, out.failure
	case errors.Is(err, proc.ErrIdle):
		return result, Fail(agent.Transient, "%s printed nothing for %s, and was stopped", name, req.Idle)
	case errors.Is(err, proc.ErrTimeout):
		return result, Fail(agent.Timeout, "%s ran for more than %s, and was stopped", name, req.Timeout)
	case cannotStart(err):
		return result, Fail(agent.Crash, "%v", err)
	}
	return result, err
}

// cannotStart tells a missing or broken program from a fault of the machine.
func cannotStart(err error) bool {
	if path, ok := errors.AsType[*fs.PathError](err); ok && path.Op == "fork/exec" {
		return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOEXEC)
	}
	return errors.Is(err, exec.ErrNotFound)
}

// Fail returns a failure with a formatted message.
func Fail(kind agent.FailureKind, format string, args ...any) *agent.Failure {
	return &agent.Failure{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// NoConversation is the failure of a program that does not know the conversation to continue.
func NoConversation(program, id string) *agent.Failure {
	return Fail(agent.Lost, "%s has no conversation %s", program, id)
}

// NoSubmit is the failure of a program that cannot connect to the submit tool.
// status is its own word for that, if it has one.
func NoSubmit(program, status string) *agent.Failure {
	if status != "" {
		status = " (" + status + ")"
	}
	return Fail(agent.Crash, "%s cannot use tewake's submit tool on 127.0.0.1%s: see whether a policy or a proxy blocks MCP servers", program, status)
}

// Crash is the failure of a process that exited with an error or without a
// result, and gave no better reason than what it wrote to standard error.
func (e Exit) Crash() *agent.Failure {
	message := fmt.Sprintf("%s exited with code %d", e.Program, e.Code)
	if e.Code == 0 {
		message = e.Program + " ended without a result"
	}
	if e.Skipped {
		message += fmt.Sprintf(" (a line over %d MiB was skipped; the limit of a result is 1 MiB)", MaxLine>>20)
	}
	if e.Stderr != "" {
		message += ": " + e.Stderr
	}
	return &agent.Failure{Kind: agent.Crash, Message: message}
}

package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/view/plain"
)

// --detach runs the same command line in a session of its own, on the caller's
// streams. That process reports bad input as any other does; once its run has
// begun it says so, lets go of the streams, and tells the first to exit.

// detachedVar marks the second process, which has the write end of a pipe at begunFD.
const (
	detachedVar = "TEWAKE_DETACHED"
	begunFD     = 3
)

// detach returns once a process with these arguments has begun its run, or has ended.
// Until then it ends with ctx, since the terminal's signals do not reach it.
func detach(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	begun, w, err := os.Pipe()
	if err != nil {
		return err
	}
	defer begun.Close() //nolint:errcheck // only read
	child := exec.Command(self, args...)
	child.Stdin, child.Stdout, child.Stderr, child.ExtraFiles = stdin, stdout, stderr, []*os.File{w}
	child.Env, child.SysProcAttr = append(os.Environ(), detachedVar+"=1"), &syscall.SysProcAttr{Setsid: true}
	if err := errors.Join(child.Start(), w.Close()); err != nil {
		return err
	}
	spare := context.AfterFunc(ctx, func() { _ = child.Process.Kill() }) // it may have ended
	n, _ := begun.Read(make([]byte, 1))
	if !spare() {
		_ = child.Wait() // it was killed
		return exitInterrupted
	}
	if n > 0 {
		go child.Wait() //nolint:errcheck // only so that it leaves no zombie
		return nil
	}
	if exit, ok := errors.AsType[*exec.ExitError](child.Wait()); ok {
		return exitCode(max(exit.ExitCode(), int(exitFailed)))
	}
	return nil
}

// detachedPipe returns the pipe to the process that detached this one, or nil.
// Neither it nor the mark is passed on to agents and checks.
func detachedPipe() *os.File {
	if os.Getenv(detachedVar) == "" || os.Unsetenv(detachedVar) != nil {
		return nil
	}
	unix.CloseOnExec(begunFD)
	return os.NewFile(begunFD, "begun")
}

// letGo is what a detached process does once its run has begun.
func (c *cli) letGo(s status.Run) error {
	err := show(c.streams, s, func(p plain.Printer, s status.Run) {
		p.Line("%s goes on in the background. Follow it with `tewake watch %d`, or poll `tewake status %[2]d --json`.", s.ID, s.Number)
	})
	if err != nil {
		return err
	}
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	for _, stream := range []*os.File{c.stdin, c.stdout, c.stderr} {
		err = errors.Join(err, unix.Dup2(int(null.Fd()), int(stream.Fd())))
	}
	_, _ = c.detached.Write([]byte{1}) // the caller may have gone
	return errors.Join(err, null.Close(), c.detached.Close())
}

// resumeDetached has a parked run go on in a process that outlasts this one. An
// error holds what that process complained of.
func resumeDetached(run string) error {
	var complaint strings.Builder
	if err := detach(context.Background(), []string{"resume", run, "--detach"}, nil, nil, &complaint); err != nil {
		return errors.New(cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return nil
}

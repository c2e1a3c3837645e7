package terminal

import (
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// hasJobControl reports whether a shell could stop this process and continue it. Straight
// under ssh or tmux none can, and a suspended view would wait for ever.
func hasJobControl() bool {
	session, err := unix.Getsid(0)
	return err == nil && session != unix.Getpgrp()
}

// suspension is Ctrl-Z, as a command that the view gives the terminal to.
type suspension struct{}

// Run stops the process group, and returns once it has been continued. No child starts
// meanwhile: one that has yet to leave the group would stop before its exec, and its
// parent would wait for that, so that the shell never got the terminal back.
func (suspension) Run() error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	if err := syscall.Kill(0, syscall.SIGTSTP); err != nil {
		return err
	}
	select {
	case <-continued:
	case <-time.After(5 * time.Second): // this process was started with the signal ignored
	}
	return nil
}

func (suspension) SetStdin(io.Reader)  {}
func (suspension) SetStdout(io.Writer) {}
func (suspension) SetStderr(io.Writer) {}

// Package termtest runs a program in a real pseudo-terminal and reads its screen,
// for tests and for the manual's picture.
package termtest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/term"
)

const patience = 30 * time.Second

// Terminal is a pseudo-terminal with an emulator on its far side.
type Terminal struct {
	cmd      *exec.Cmd
	far, tty *os.File
	before   term.State
	exited   chan struct{}

	mu     sync.Mutex
	screen *vt.Emulator
	raw    bytes.Buffer
}

// Start runs cmd, which has no streams yet, as the terminal's foreground process.
func Start(cmd *exec.Cmd, width, height int) (*Terminal, error) {
	far, tty, err := pty.Open()
	if err != nil {
		return nil, err
	}
	t := &Terminal{cmd: cmd, far: far, tty: tty, exited: make(chan struct{}), screen: vt.NewEmulator(width, height)}
	before, err := term.GetState(int(far.Fd()))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	cmd.Env = append([]string{"TERM=xterm-256color"}, cmd.Env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err = errors.Join(err, t.Resize(width, height)); err == nil {
		t.before, err = *before, cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, far.Close(), tty.Close())
	}
	go io.Copy(far, t.screen) //nolint:errcheck // the replies to queries, until Close
	go io.Copy(t, far)        //nolint:errcheck // until Close
	go func() {
		_ = cmd.Wait() // ProcessState has the result
		close(t.exited)
	}()
	return t, nil
}

// Write shows what the program has printed.
func (t *Terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.raw.Write(p)
	return t.screen.Write(p)
}

// Type sends keys to the program.
func (t *Terminal) Type(keys string) error {
	_, err := t.far.WriteString(keys)
	return err
}

// Resize changes the window, which signals the program.
func (t *Terminal) Resize(width, height int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.screen.Resize(width, height)
	return pty.Setsize(t.far, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
}

// Screen returns the text that is in sight.
func (t *Terminal) Screen() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen.String()
}

// Raw returns every byte that the program has printed.
func (t *Terminal) Raw() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.raw.String()
}

// Await returns once all the texts are in sight together.
func (t *Terminal) Await(texts ...string) error {
	return t.until(fmt.Sprintf("%q", texts), func() bool { return t.shows(texts) })
}

// Picture is Await, and returns that very screen as SVG.
func (t *Terminal) Picture(texts ...string) (svg string, err error) {
	err = t.until(fmt.Sprintf("%q", texts), func() bool {
		if t.shows(texts) {
			svg = SVG(t.screen)
		}
		return svg != ""
	})
	return svg, err
}

// AwaitRestored returns once the terminal's modes, screen and cursor are as they were at the start.
func (t *Terminal) AwaitRestored() error {
	return t.until("the terminal to be restored", func() bool {
		now, err := term.GetState(int(t.far.Fd()))
		return err == nil && *now == t.before && !t.screen.IsAltScreen() && !t.screen.CursorHidden()
	})
}

func (t *Terminal) shows(texts []string) bool {
	screen := t.screen.String()
	return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
}

// until calls holds with the lock.
func (t *Terminal) until(what string, holds func() bool) error {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		t.mu.Lock()
		ok := holds()
		if t.mu.Unlock(); ok {
			return nil
		}
	}
	return fmt.Errorf("gave up waiting for %s on this screen:\n%s", what, t.Screen())
}

// Wait returns the program's exit code once it has ended.
func (t *Terminal) Wait() (int, error) {
	select {
	case <-t.exited:
		return t.cmd.ProcessState.ExitCode(), nil
	case <-time.After(patience):
		return 0, fmt.Errorf("the program has not ended:\n%s", t.Screen())
	}
}

// Close stops the program if it still runs, and frees the terminal.
func (t *Terminal) Close() error {
	_ = t.cmd.Process.Signal(syscall.SIGTERM) // it may have ended
	_, err := t.Wait()
	if replies, ok := t.screen.InputPipe().(io.Closer); ok {
		err = errors.Join(err, replies.Close())
	}
	return errors.Join(err, t.tty.Close(), t.far.Close())
}

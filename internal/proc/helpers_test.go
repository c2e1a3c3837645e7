package proc

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestMain lets the test binary pose as two programs:
//
//	detach [NAME=value ...]   starts a daemon in a new session and prints its ID. With
//	                          arguments, the daemon's environment is those alone.
//	own DIR SCRIPT            runs a script as tewake would.
func TestMain(m *testing.M) {
	var err error
	switch append(os.Args, "")[1] {
	case "detach":
		daemon := exec.Command("sleep", "600")
		daemon.Stdout, daemon.SysProcAttr = os.Stdout, &syscall.SysProcAttr{Setsid: true}
		if len(os.Args) > 2 {
			daemon.Env = os.Args[2:]
		}
		if err = daemon.Start(); err == nil {
			fmt.Println(daemon.Process.Pid)
		}
	case "own":
		c := sh(os.Args[3])
		c.Stdout = os.Stdout
		_, err = NewOwner(os.Args[2]).Run(context.Background(), c)
	default:
		os.Exit(m.Run())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// sh is a script in which "$0" is the test binary.
func sh(script string) Command {
	self, _ := os.Executable()
	// A binary built with -race would otherwise sleep for a second as it exits.
	return Command{Args: []string{"sh", "-c", script, self}, Env: append(Environ(), "GORACE=atexit_sleep_ms=0")}
}

func newOwner(t testing.TB) *Owner {
	o := NewOwner(t.TempDir() + "/marks")
	o.grace = 100 * time.Millisecond
	return o
}

// output runs c, which must succeed, and returns what it printed.
func output(t *testing.T, o *Owner, c Command) string {
	t.Helper()
	var out strings.Builder
	c.Stdout, c.Stderr = &out, &out
	if exit, err := o.Run(t.Context(), c); err != nil || exit.Code != 0 {
		t.Fatalf("Run = %+v, %v; it printed %q", exit, err, out.String())
	}
	return strings.TrimSpace(out.String())
}

// background is a script that runs while its test goes on.
type background struct {
	lines  *bufio.Scanner
	cancel func()
	done   chan error
}

func startScript(t *testing.T, o *Owner, script string) *background {
	ctx, cancel := context.WithCancel(t.Context())
	r, w := io.Pipe()
	b := &background{lines: bufio.NewScanner(r), cancel: cancel, done: make(chan error, 1)}
	c := sh(script)
	c.Stdout = w
	go func() {
		_, err := o.Run(ctx, c)
		_ = w.Close()
		b.done <- err
		close(b.done)
	}()
	t.Cleanup(func() { _, _ = b.stop() })
	return b
}

func (b *background) line() string {
	b.lines.Scan()
	return b.lines.Text()
}

// stop cancels the script and returns the rest of its output.
func (b *background) stop() (rest string, err error) {
	b.cancel()
	for b.lines.Scan() {
		rest += b.lines.Text() + "\n"
	}
	return rest, <-b.done
}

// identify names the process whose ID was printed, and kills it after the test
// if it is still there.
func identify(t *testing.T, printed string) identity {
	t.Helper()
	pid, err := strconv.Atoi(printed)
	if err != nil {
		t.Fatalf("no process ID was printed: %v", err)
	}
	start, _ := startOf(pid)
	id := identity{PID: pid, Start: start}
	t.Cleanup(func() { id.signal(syscall.SIGKILL) })
	return id
}

func alive(t *testing.T, id identity) bool {
	t.Helper()
	table, err := processes()
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range table {
		if p.identity == id {
			return true
		}
	}
	return false
}

func wantNoRecords(t *testing.T, o *Owner) {
	t.Helper()
	if entries, _ := os.ReadDir(o.dir); len(entries) > 0 {
		t.Errorf("records are left: %v", entries)
	}
}

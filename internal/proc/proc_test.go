package proc

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestRunConnectsStreamsAndReportsTheCode(t *testing.T) {
	o := newOwner(t)
	var stdout, stderr strings.Builder
	c := sh(`cat; echo "$PWD $GIVEN"; echo oops >&2; exit 3`)
	c.Dir, c.Env = t.TempDir(), append(c.Env, "GIVEN=yes", "PWD=/stale")
	c.Stdin, c.Stdout, c.Stderr = strings.NewReader("in "), &stdout, &stderr

	exit, err := o.Run(t.Context(), c)

	if err != nil || exit.Code != 3 || exit.Lingered || stdout.String() != "in "+c.Dir+" yes\n" || stderr.String() != "oops\n" {
		t.Errorf("Run = %+v, %v with output %q and %q", exit, err, stdout.String(), stderr.String())
	}
	wantNoRecords(t, o)
}

func TestOneWriterGetsBothStreamsInOrder(t *testing.T) {
	if got := output(t, newOwner(t), sh("echo 1; echo 2 >&2; echo 3")); got != "1\n2\n3" {
		t.Errorf("output %q", got)
	}
}

func TestSignalGivesAShellsCode(t *testing.T) {
	if exit, err := newOwner(t).Run(t.Context(), sh("kill -9 $$")); err != nil || exit.Code != 137 {
		t.Errorf("Run = %+v, %v", exit, err)
	}
}

func TestMarkIsRecordedBeforeTheChildRuns(t *testing.T) {
	o := newOwner(t)
	c := sh(`test -s "$MARKS/$` + MarkVar + `" && echo $` + MarkVar)
	c.Env = append(c.Env, "MARKS="+o.dir, MarkVar+"=inherited")
	if first, second := output(t, o, c), output(t, o, c); first == second {
		t.Errorf("two children had the mark %q", first)
	}
}

func TestUnreadInputDoesNotBlock(t *testing.T) {
	c := sh("echo done")
	c.Stdin = strings.NewReader(strings.Repeat("x", 4<<20))
	if got := output(t, newOwner(t), c); got != "done" {
		t.Errorf("output %q", got)
	}
}

func TestOutputIsComplete(t *testing.T) {
	c := sh("cat")
	want := strings.Repeat("0123456789", 300_000)
	c.Stdin = strings.NewReader(want)
	if got := output(t, newOwner(t), c); got != want {
		t.Errorf("%d of %d bytes arrived", len(got), len(want))
	}
}

func TestProgramIsFoundOnItsOwnPath(t *testing.T) {
	o, bin := newOwner(t), t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "greet"), []byte("#!/bin/sh\necho hello\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	if got := output(t, o, Command{Args: []string{"greet"}, Env: []string{"PATH=" + bin}}); got != "hello" {
		t.Errorf("output %q", got)
	}
	for _, c := range []Command{
		{Args: []string{"sh"}, Env: []string{"PATH=" + bin}},
		{Args: []string{"greet"}, Env: []string{"PATH=.:"}, Dir: bin},
	} {
		if _, err := o.Run(t.Context(), c); !errors.Is(err, exec.ErrNotFound) {
			t.Errorf("Run(%v) with %v: %v", c.Args, c.Env, err)
		}
	}
	if _, err := o.Run(t.Context(), Command{Args: []string{"./missing"}}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("Run of a missing file: %v", err)
	}
	wantNoRecords(t, o)
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestWriteErrorStopsTheChild(t *testing.T) {
	c := sh("echo text; exec sleep 600")
	c.Stdout = fullDisk{}
	if _, err := newOwner(t).Run(t.Context(), c); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("Run: %v", err)
	}
}

func TestBoundsStopTheChild(t *testing.T) {
	const short = 20 * time.Millisecond
	for name, tc := range map[string]struct {
		adjust   func(*Command)
		err      error
		lingered bool
	}{
		"timeout": {func(c *Command) { c.Timeout = short }, ErrTimeout, false},
		"idle":    {func(c *Command) { c.Idle = short }, ErrIdle, false},
		"done":    {func(c *Command) { c.Done, c.Linger = func() bool { return true }, short }, nil, true},
	} {
		t.Run(name, func(t *testing.T) {
			c := sh("exec sleep 600")
			tc.adjust(&c)
			if exit, err := newOwner(t).Run(t.Context(), c); !errors.Is(err, tc.err) || exit.Lingered != tc.lingered {
				t.Errorf("Run = %+v, %v", exit, err)
			}
		})
	}
}

func TestShutdownAsksFirst(t *testing.T) {
	o := newOwner(t)
	o.grace = time.Minute
	b := startScript(t, o, `trap 'echo saved; exit' TERM; "$0" detach; while :; do sleep 0.01; done`)
	daemon := identify(t, b.line())
	if rest, err := b.stop(); !errors.Is(err, context.Canceled) || rest != "saved\n" || alive(t, daemon) {
		t.Errorf("Run: %v, with output %q; daemon alive: %v", err, rest, alive(t, daemon))
	}
}

func TestShutdownKillsWhatIgnoresIt(t *testing.T) {
	b := startScript(t, newOwner(t), `trap '' TERM; sleep 600 & echo $!; wait`)
	stubborn := identify(t, b.line())
	if _, err := b.stop(); !errors.Is(err, context.Canceled) || alive(t, stubborn) {
		t.Errorf("Run: %v; alive: %v", err, alive(t, stubborn))
	}
}

func TestEnvironWithholdsTokensAndRepository(t *testing.T) {
	withheld := []string{"GH_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GITEA_TOKEN", "GIT_DIR", "GIT_INDEX_FILE"}
	kept := []string{"ANTHROPIC_API_KEY", "GIT_AUTHOR_NAME", "GH_TOKEN_FILE"}
	for _, name := range slices.Concat(withheld, kept) {
		t.Setenv(name, "set")
	}
	for _, name := range slices.Concat(withheld, kept) {
		if got, want := Getenv(Environ(), name) != "", slices.Contains(kept, name); got != want {
			t.Errorf("%s is passed on: %v", name, got)
		}
	}
}

// BenchmarkRun shows what owning a child costs beside plain os/exec.
func BenchmarkRun(b *testing.B) {
	b.Run("owned", func(b *testing.B) {
		o := newOwner(b)
		for b.Loop() {
			if _, err := o.Run(b.Context(), Command{Args: []string{"true"}}); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			if _, err := exec.Command("true").Output(); err != nil {
				b.Fatal(err)
			}
		}
	})
}

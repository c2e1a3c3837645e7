//go:build e2e

// Package disk_test runs tewake on a small filesystem of its own, and fills it.
package disk_test

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tewake/tewake/internal/scenario"
)

// TestMain starts the tests again in namespaces of their own, where any user may mount.
func TestMain(m *testing.M) {
	const inside = "TEWAKE_TEST_NAMESPACE"
	if os.Getenv(inside)+os.Getenv("WORK") != "" { // WORK is set where it poses as a program of a scenario
		scenario.Main(m)
	}
	cmd := exec.Command(os.Args[0], os.Args[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), inside+"=1"), os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if err := cmd.Run(); err != nil {
		fmt.Println("the tests, in a user namespace:", err)
		os.Exit(1)
	}
}

const made = `git fsck --no-dangling; git for-each-ref --format='%(tree)' refs/heads; git add -A; git write-tree`

// TestFullDisk fills the disk of the repository, or that of the workspaces, at seeded
// moments of a run. Each time the run must say so, wait, and go on once there is room.
func TestFullDisk(t *testing.T) {
	for name, c := range map[string]struct {
		archive, disk string
		args          []string
	}{
		"run, repository":    {"storm/run.txtar", "repo", []string{"run", "Build it", "--then", "verify"}},
		"run, workspaces":    {"storm/run.txtar", "cache", []string{"run", "Build it", "--then", "verify"}},
		"design, repository": {"design.txtar", "repo", []string{"design", "Build it", "--yes"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			calm := scenario.Open(t, "../../cmd/tewake/testdata/"+c.archive)
			calm.Run("tewake", c.args...)
			p := scenario.Open(t, "../../cmd/tewake/testdata/"+c.archive)
			ballast := filepath.Join(mount(p, c.disk), ".git", "ballast")

			random, stops := rand.New(rand.NewPCG(*seed, 0)), 0
			for args := c.args; ; stops++ {
				finished, begun := p.FinishedTurns(), len(p.Turns())
				out, code := runAndFill(p, args, random.IntN(14), ballast)
				p.Check(os.RemoveAll(ballast))
				for _, step := range p.Turns()[begun:] {
					if slices.Contains(finished, step) {
						t.Errorf("the finished turn %s ran again", step)
					}
				}
				if code == 0 {
					break
				} else if code != 3 || !strings.Contains(out, "the disk is full") {
					t.Fatalf("exit %d\n%s", code, out)
				}
				if p.Command("tewake", "status", "1").Run() == nil {
					args = []string{"resume", "1"}
				}
			}
			if got, want := p.Run("sh", "-ec", made), calm.Run("sh", "-ec", made); got != want || stops < 3 {
				t.Errorf("after %d stops the run left\n%s\nand an undisturbed one\n%s", stops, got, want)
			}
			if log := p.Run("tewake", "logs", "1"); strings.Contains(log, "task-d/implementer/2") || strings.Contains(log, "task-e/implementer/2") {
				t.Errorf("a full disk used up an attempt:\n%s", log)
			}
		})
	}
}

var seed = flag.Uint64("seed", 1, "of the moments at which the disk is filled")

// mount moves one of the project's folders to a filesystem of 8 MB.
func mount(p *scenario.Project, name string) string {
	dir := filepath.Join(p.Work, name)
	p.Check(errors.Join(os.MkdirAll(filepath.Join(dir, ".git"), 0o777), os.Rename(dir, dir+".old"), os.Mkdir(dir, 0o777)))
	p.Check(syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=8m"))
	p.T.Cleanup(func() { p.Check(syscall.Unmount(dir, syscall.MNT_DETACH)) })
	p.Check(os.CopyFS(dir, os.DirFS(dir+".old")))
	return dir
}

// runAndFill fills the disk once tewake has printed that many lines.
func runAndFill(p *scenario.Project, args []string, lines int, ballast string) (output string, code int) {
	fill := func() {
		file, err := os.Create(ballast)
		p.Check(err)
		for err == nil {
			_, err = file.Write(make([]byte, 64<<10))
		}
		p.Check(file.Close())
	}
	if lines == 0 {
		fill()
	}
	cmd := p.Command("tewake", args...)
	pipe, err := cmd.StdoutPipe()
	p.Check(err)
	cmd.Stderr = cmd.Stdout
	p.Check(cmd.Start())
	var out strings.Builder
	for said := bufio.NewScanner(io.TeeReader(pipe, &out)); said.Scan(); {
		if lines--; lines == 0 {
			fill()
		}
	}
	_ = cmd.Wait() // its state tells
	return out.String(), cmd.ProcessState.ExitCode()
}

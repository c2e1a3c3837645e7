//go:build e2e

// Package fleet_test runs tewake with a real Temporal server and worker processes
// that share no folder but a bare git remote. Agents and models are scripted.
package fleet_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"

	"github.com/tewake/tewake/e2e/port"
	"github.com/tewake/tewake/internal/scenario"
)

// cluster is a scenario's Temporal server, remote and workers. Each process writes
// its output to NAME.out in the scenario's folder.
type cluster struct {
	work   string
	env    []string // the scenario's
	tewake string   // the workers' program
	check  func(error)

	address   string
	temporal  client.Client       // which no guard is in front of
	processes map[string]*process // by name
}

type process struct {
	*exec.Cmd
	ended chan struct{}
}

const server = "temporal"

// newCluster pushes the scenario's repository to a new origin, starts the server,
// and gives the user a fleet.
func newCluster(work string, env []string, check func(error), cleanUp func(func())) *cluster {
	c := &cluster{work: work, env: env, tewake: filepath.Join(work, "bin", "tewake"), check: check, processes: map[string]*process{}}
	address, release, err := port.Reserve()
	check(err)
	cleanUp(release)
	cleanUp(c.stop)
	c.address = address
	c.temporal, err = client.NewLazyClient(client.Options{HostPort: address, Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler))})
	check(err)
	cleanUp(c.temporal.Close)
	c.startServer()

	prepare := exec.Command(filepath.Join(work, "bin", "sh"), "-ec", `git init -q --bare "$0"; git remote add origin "$0"; git push -q origin HEAD
		cp -R "$HOME" "$WORK/skeleton"; echo "fleet: {temporal: '$1'}" >>"$HOME/.config/tewake/tewake.yaml"`, c.remote(), c.address)
	prepare.Dir, prepare.Env, prepare.Stderr = filepath.Join(work, "repo"), env, os.Stderr
	check(prepare.Run())
	return c
}

func clusterOf(p *scenario.Project) *cluster { return newCluster(p.Work, p.Env, p.Check, p.T.Cleanup) }

func (c *cluster) remote() string { return filepath.Join(c.work, "remote.git") }

// startServer returns once the server serves its namespace. It keeps its data in a file.
func (c *cluster) startServer() {
	program, err := filepath.Abs("../../.tools/bin/temporal") // which scripts/e2e installs
	c.check(err)
	host, port, _ := strings.Cut(c.address, ":")
	cmd := exec.Command(program, "server", "start-dev", "--headless", "--ip", host, "--port", port, "--db-filename", filepath.Join(c.work, "temporal.db"))
	cmd.Env = []string{"HOME=" + filepath.Join(c.work, "tmp"), "TEMPORAL_VERSION_CHECK_DISABLED=true"}
	c.start(server, cmd, "Server:")
}

// startWorker returns once a run would find the worker. It has a home, a cache and a
// temporary folder of its own, and its name in $WORKER; more overrides its variables.
func (c *cluster) startWorker(name string, more []string, args ...string) {
	machine := filepath.Join(c.work, "machines", name)
	if _, err := os.Stat(machine); err != nil {
		c.check(errors.Join(os.CopyFS(filepath.Join(machine, "home"), os.DirFS(filepath.Join(c.work, "skeleton"))), os.Mkdir(filepath.Join(machine, "tmp"), 0o700)))
	}
	if !slices.Contains(args, "--remote") {
		args = append(args, "--remote", c.remote())
	}
	cmd := exec.Command(c.tewake, append([]string{"worker", "--temporal", c.address}, args...)...)
	cmd.Dir = machine
	cmd.Env = slices.Concat(c.env, []string{"WORKER=" + name, "HOME=" + machine + "/home", "XDG_CACHE_HOME=" + machine + "/cache", "TMPDIR=" + machine + "/tmp"}, more)
	c.awaitPresence(c.start(name, cmd, `(\S+) serves `)[1])
}

// awaitPresence waits until the server lists a worker, which is some time after the
// worker has said that it serves.
func (c *cluster) awaitPresence(worker string) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	for ; ; time.Sleep(50 * time.Millisecond) {
		list, err := c.temporal.ListActivities(ctx, client.ListActivitiesOptions{Query: "ExecutionStatus = 'Running'"})
		c.check(err)
		for running, err := range list.Results {
			if err != nil {
				c.check(fmt.Errorf("wait for the presence of %s: %w", worker, err))
			}
			if running.ActivityID == running.TaskQueue && path.Base(running.TaskQueue) == worker {
				return
			}
		}
	}
}

// start returns the match of ready, once the process has printed it.
func (c *cluster) start(name string, cmd *exec.Cmd, ready string) []string {
	out, err := os.Create(filepath.Join(c.work, name+".out"))
	c.check(err)
	cmd.Stdout, cmd.Stderr = out, out
	c.check(errors.Join(cmd.Start(), out.Close()))
	p := &process{cmd, make(chan struct{})}
	c.processes[name] = p
	go func() {
		_ = cmd.Wait() // its state tells
		close(p.ended)
	}()
	for deadline := time.After(2 * time.Minute); ; {
		said, err := os.ReadFile(out.Name())
		c.check(err)
		if match := regexp.MustCompile(ready).FindStringSubmatch(string(said)); match != nil {
			return match
		}
		select {
		case <-time.After(20 * time.Millisecond):
			continue
		case <-p.ended:
		case <-deadline:
		}
		said, _ = os.ReadFile(out.Name()) // it was just read
		c.check(fmt.Errorf("%s did not start:\n%s", name, said))
	}
}

func (c *cluster) signal(name string, signal syscall.Signal) {
	c.check(c.processes[name].Process.Signal(signal))
}

func (c *cluster) wait(name string) (exitCode int) {
	select {
	case <-c.processes[name].ended:
	case <-time.After(2 * time.Minute):
		c.check(fmt.Errorf("%s did not end", name))
	}
	return c.processes[name].ProcessState.ExitCode()
}

func (c *cluster) stop() {
	for _, p := range c.processes {
		_ = p.Process.Kill() // it may have ended
		<-p.ended
	}
}

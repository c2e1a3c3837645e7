//go:build e2e

// Package fleet_test runs tewake with a real Temporal server and worker processes
// that share no folder but a bare git remote. Agents and models are scripted.
package fleet_test

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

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
	cleanUp(c.stop)
	port, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	c.address = port.Addr().String()
	check(port.Close())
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

// startWorker returns once the worker serves. It has a home, a cache and a temporary
// folder of its own, and its name in $WORKER; more overrides its variables.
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
	c.start(name, cmd, " serves ")
}

func (c *cluster) start(name string, cmd *exec.Cmd, ready string) {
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
		if c.check(err); strings.Contains(string(said), ready) {
			return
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

//go:build e2e

package gitea

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/forge"
)

// maxDescription is how much of the end of a failing command's output is posted.
const maxDescription = 8 << 10

// CI is one job that runs on every push.
type CI struct {
	Name    string   // of its commit status
	Command string   // for sh, in a clean checkout
	Env     []string // the command's whole environment
}

// Run is a CI job that has finished.
type Run struct {
	Branch, Commit string
	State          forge.JobState
	Output         string
}

// Runner is a small CI service for one repository.
type Runner struct {
	ci   CI
	repo *Repo
	dir  string

	mu   sync.Mutex
	runs []Run
}

// StartRunner runs ci once on each commit that is seen at the tip of a branch, one
// at a time, until the test ends. It posts a pending status and then the result,
// with a failure's output as its description.
func (r *Repo) StartRunner(t testing.TB, ci CI) *Runner {
	t.Helper()
	runner := &Runner{ci: ci, repo: r, dir: t.TempDir()}
	ctx := t.Context()
	must(t, runner.git(ctx, "init", "--quiet"))
	var wg sync.WaitGroup
	wg.Go(func() {
		if err := runner.watch(ctx); ctx.Err() == nil {
			t.Errorf("gitea: run CI: %v", err)
		}
	})
	t.Cleanup(wg.Wait)
	return runner
}

// Runs returns the finished runs in order. Each is here before its result is posted.
func (r *Runner) Runs() []Run {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.runs)
}

func (r *Runner) watch(ctx context.Context) error {
	type branch struct {
		Name   string
		Commit struct{ ID string }
	}
	seen := map[string]bool{}
	for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		branches, err := list[branch](r.repo, r.repo.Path("branches?"))
		if err != nil {
			return err
		}
		var queue []Run
		for _, b := range branches {
			if seen[b.Commit.ID] {
				continue
			}
			seen[b.Commit.ID] = true
			queue = append(queue, Run{Branch: b.Name, Commit: b.Commit.ID})
			if err := r.repo.setStatus(b.Commit.ID, Status{Name: r.ci.Name, State: forge.Pending}); err != nil {
				return err
			}
		}
		for _, run := range queue {
			if err := r.run(ctx, run); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (r *Runner) run(ctx context.Context, run Run) error {
	for _, args := range [][]string{
		{"fetch", "--quiet", r.repo.CloneURL, run.Commit},
		{"checkout", "--quiet", "--force", "--detach", run.Commit},
		{"clean", "-qffdx"},
	} {
		if err := r.git(ctx, args...); err != nil {
			return err
		}
	}
	out, err := r.command(ctx, r.ci.Env, "/bin/sh", "-c", r.ci.Command).CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	status := Status{Name: r.ci.Name, State: forge.Passed}
	if err != nil {
		status.State = forge.Failed
		status.Description = strings.ToValidUTF8(string(out[max(0, len(out)-maxDescription):]), "")
	}
	run.State, run.Output = status.State, string(out)
	r.mu.Lock()
	r.runs = append(r.runs, run)
	r.mu.Unlock()
	return r.repo.setStatus(run.Commit, status)
}

func (r *Runner) git(ctx context.Context, args ...string) error {
	env := []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	if out, err := r.command(ctx, env, "git", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("git %s: %w: %s", args[0], err, out)
	}
	return nil
}

// command returns a command whose children end with it when ctx does.
func (r *Runner) command(ctx context.Context, env []string, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env = r.dir, append([]string{}, env...) // nil would inherit
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

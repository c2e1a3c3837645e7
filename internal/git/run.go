package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// overrides hold for every command, whatever the user has configured.
var overrides = []string{
	"core.hooksPath=/dev/null",
	"core.fsmonitor=false",
	"core.fsync=committed,reference",
	"core.filesRefLockTimeout=2000", // outlast a neighbour's fsync
	"core.quotePath=false",
	"core.safecrlf=false",
	"core.splitIndex=false",
	"core.untrackedCache=false",
	"gc.auto=0",
	"maintenance.auto=false",
	"submodule.recurse=false", // true rewrites core.worktree of the user's submodules
}

// stopGrace is how long git has to remove its lock files once told to stop.
const stopGrace = 5 * time.Second

// networkTimeout bounds a fetch or a push.
const networkTimeout = 30 * time.Minute

// call is one run of git.
type call struct {
	args   []string // the subcommand and what follows it
	config []string // key=value, after overrides
	flags  []string // options before the subcommand
	env    []string
	stdin  string
	stream io.Reader // in place of stdin
	stdout io.Writer // nil collects the output for the caller
	// finish lets the command run to its end when the context ends midway.
	finish bool
	// network is for a command that talks to a remote.
	network bool
}

// git runs a subcommand in the user's checkout.
func (r *Repo) git(ctx context.Context, args ...string) (string, error) {
	return r.run(ctx, call{args: args})
}

// run runs c in the user's checkout.
func (r *Repo) run(ctx context.Context, c call) (string, error) {
	return r.exec(ctx, r.Root, []string{"--git-dir=" + r.gitDir, "--work-tree=" + r.Root}, c)
}

// exec runs c in dir, with the options that locate the repository. It returns
// the output even when git exits with a failure.
func (r *Repo) exec(ctx context.Context, dir string, locate []string, c call) (string, error) {
	action := "git " + c.args[0]
	if err := ctx.Err(); err != nil {
		return "", fmt.Errorf("%s: %w", action, err)
	}
	if c.finish {
		ctx = context.WithoutCancel(ctx)
	}
	if c.network {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, networkTimeout, errSilent)
		defer cancel()
	}
	args := slices.Concat([]string{"--no-pager"}, locate, c.flags)
	for _, setting := range slices.Concat(overrides, c.config) {
		args = append(args, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, r.program, append(args, c.args...)...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(Environ(), fixedEnv, r.env, c.env)
	// In a group of its own, git is out of reach of the terminal's Ctrl-C.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if !c.finish && !c.network {
		endWithParent(cmd.SysProcAttr)
	}
	if c.network && os.Getenv("SSH_ASKPASS") == "" { // there, a prompt of ssh's would stop it for good
		cmd.Env = append(cmd.Env, "SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=force")
	} else if c.network {
		cmd.Env = append(cmd.Env, "SSH_ASKPASS_REQUIRE=force")
	}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = stopGrace

	var stdout, stderr strings.Builder
	sink := &errorWriter{to: c.stdout}
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if c.stdout != nil {
		cmd.Stdout = sink
	}
	if cmd.Stdin = c.stream; c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}

	err := cmd.Run()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // a filter's daemon may keep the pipes open
		return stdout.String(), nil
	case ctx.Err() != nil:
		if err = ctx.Err(); errors.Is(context.Cause(ctx), errSilent) {
			err = errSilent
		}
	case sink.err != nil:
		err = sink.err
	case exited:
		err = newExitError(exit, stderr.String(), dir, r.CommonDir)
	}
	return stdout.String(), fmt.Errorf("%s: %w", action, err)
}

// errorWriter keeps a write's error, which git's death by SIGPIPE would hide.
type errorWriter struct {
	to  io.Writer
	err error
}

func (w *errorWriter) Write(p []byte) (n int, err error) {
	n, w.err = w.to.Write(p)
	return n, w.err
}

// lines splits output whose records end with a newline.
func lines(out string) []string { return split(out, "\n") }

// records splits the output of a command that was given -z.
func records(out string) []string { return split(out, "\x00") }

func split(out, end string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, end), end)
}

// join is the inverse of split.
func join(items []string, end string) string {
	if len(items) == 0 {
		return ""
	}
	return strings.Join(items, end) + end
}

// requireIDs keeps anything but an object ID out of git's arguments.
func requireIDs(ids ...string) error {
	for _, id := range ids {
		if len(id) != 40 && len(id) != 64 || strings.Trim(id, "0123456789abcdef") != "" {
			return fmt.Errorf("%q is not a git object ID", id)
		}
	}
	return nil
}

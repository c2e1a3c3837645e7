package turn

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/testrun"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/workspace"
)

// shell runs a command of the project's in ws, with its output in the log of that
// name. args become the script's "$@".
func (l *Local) shell(ctx context.Context, ws *workspace.Workspace, logName string, spec check.Spec, timeout time.Duration, args ...string) (check.Result, error) {
	command, err := l.confined(ctx, ws, "", "CI=true")
	if err != nil {
		return check.Result{}, err
	}
	command.Args, command.Timeout = shellArgs(spec.Run, args...), timeout
	return l.inWorkspace(ctx, ws, logName, spec, command, nil)
}

// runCheck is shell for a check, whose single tests it reports where it can. The
// runner reuses no result of its own, since it cannot know all that a test depends on.
func (l *Local) runCheck(ctx context.Context, ws *workspace.Workspace, logName string, spec check.Spec, timeout time.Duration) (check.Result, error) {
	if err := ws.ResetFolders(); err != nil {
		return check.Result{}, err
	}
	command, err := l.confined(ctx, ws, "", "CI=true")
	if err != nil {
		return check.Result{}, err
	}
	watcher, err := testrun.Watch(spec, ws.Dir, ws.Scratch, testrun.Uncached(command.Env))
	if err != nil {
		return check.Result{}, err
	}
	command.Args, command.Env, command.Timeout = shellArgs(watcher.Line), watcher.Env, timeout
	command.WatchPorts = !command.Sandbox.OwnPorts
	result, err := l.inWorkspace(ctx, ws, logName, spec, command, watcher)
	if err != nil {
		return result, err
	}
	tests, err := watcher.Tests()
	if err != nil {
		// A command that failed early writes no report, and its own output says why.
		if result.State == check.Passed {
			result.State = check.Failed
			result.Excerpt = fault.Explain(err)
		}
		return result, nil
	}
	if tests != nil && result.Reason != "" {
		tests.Partial = true // it was cut short
	}
	result.Tests = l.masked(tests)
	if result.RanNoTest() && (tests == nil || !tests.Partial) {
		result.State = check.Unconfigured
	}
	return result, nil
}

// masked returns tests without the credentials that they may have printed.
func (l *Local) masked(tests *check.Tests) *check.Tests {
	if tests == nil {
		return nil
	}
	for i := range tests.Failed {
		test := &tests.Failed[i]
		test.Name = l.Masker.String(test.Name)
		test.Message = l.Masker.String(test.Message)
	}
	return tests
}

func (l *Local) inWorkspace(
	ctx context.Context, ws *workspace.Workspace, logName string, spec check.Spec, command proc.Command, watcher *testrun.Watcher,
) (check.Result, error) {
	ws.Touch()
	command.Dir = filepath.Join(ws.Dir, spec.Dir)
	res, _, err := l.logged(ctx, logName, spec, command, watcher)
	if err == nil && res.State == check.Failed {
		err = noRoom(ws)
	}
	return res, err
}

// logged runs the command that spec stands for, and returns its exit code too.
// Its output goes through watcher, unless that is nil.
func (l *Local) logged(ctx context.Context, logName string, spec check.Spec, command proc.Command, watcher *testrun.Watcher) (check.Result, int, error) {
	res := check.Result{Name: spec.Name, Command: spec.Run}
	log, err := l.openLog(logName, os.O_TRUNC)
	if err != nil {
		return res, 0, err
	}
	res.Log = log.file.Name()

	exit := proc.Exit{Code: 1}
	if info, missing := os.Stat(command.Dir); missing != nil || !info.IsDir() {
		_, err = fmt.Fprintf(log, "tewake: this commit has no folder %s\n", spec.Dir)
	} else if watcher == nil {
		command.Stdout, command.Stderr = log, log
		exit, err = l.Procs.Run(ctx, command)
	} else {
		output := watcher.Output(log)
		command.Stdout, command.Stderr = output, output
		exit, err = l.Procs.Run(ctx, command)
		err = errors.Join(err, output.Close())
	}
	if errors.Is(err, proc.ErrTimeout) {
		exit.Code = 1
		res.Reason = fmt.Sprintf("it was stopped after %s (timeouts.check)", command.Timeout)
		_, err = fmt.Fprintf(log, "\ntewake: stopped after %s (timeouts.check)\n", command.Timeout)
	}
	if err := errors.Join(err, log.Close()); err != nil {
		return res, 0, err
	}
	res.OtherPorts = exit.OtherPorts
	err = judge(&res, spec, exit.Code)
	if res.State == check.Failed {
		res.Denied = l.Sandbox.explain(denialsIn(res.Log, 0, command.Sandbox))
	}
	return res, exit.Code, err
}

// shellArgs makes a script of several lines fail when any of them does, as in CI.
func shellArgs(script string, args ...string) []string {
	flags := "-c"
	if strings.Contains(strings.TrimSpace(script), "\n") {
		flags = "-ec"
	}
	return append([]string{"sh", flags, script, "sh"}, args...)
}

// judge sets the state of res from the exit code and the output.
func judge(res *check.Result, spec check.Spec, code int) error {
	output, err := os.Open(res.Log)
	if err != nil {
		return err
	}
	defer output.Close() //nolint:errcheck // only read
	info, err := output.Stat()
	if err != nil {
		return err
	}
	tail, err := io.ReadAll(io.NewSectionReader(output, max(0, info.Size()-toolchain.TailBytes), toolchain.TailBytes))
	switch {
	case err != nil:
	case toolchain.NoTests(spec, code, string(tail)):
		res.State = check.Unconfigured
	case code == 0:
		res.State = check.Passed
	default:
		res.State = check.Failed
		res.Excerpt, err = toolchain.Excerpt(output)
	}
	return err
}

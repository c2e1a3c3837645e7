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
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/workspace"
)

// shell runs one check in ws, with its output in the log of that name.
func (l *Local) shell(ctx context.Context, ws *workspace.Workspace, logName string, spec check.Spec, timeout time.Duration) (check.Result, error) {
	res, _, err := l.logged(ctx, logName, spec, proc.Command{
		Args: shellArgs(spec.Run), Dir: filepath.Join(ws.Dir, spec.Dir), Env: l.env(ws, "CI=true"), Timeout: timeout,
	})
	if err == nil && res.State == check.Failed {
		err = noRoom(ws)
	}
	return res, err
}

// logged runs the command that spec stands for, and returns its exit code too.
func (l *Local) logged(ctx context.Context, logName string, spec check.Spec, command proc.Command) (check.Result, int, error) {
	res := check.Result{Name: spec.Name, Command: spec.Run}
	log, err := l.openLog(logName, os.O_TRUNC)
	if err != nil {
		return res, 0, err
	}
	res.Log, command.Stdout, command.Stderr = log.file.Name(), log, log

	exit := proc.Exit{Code: 1}
	if info, missing := os.Stat(command.Dir); missing != nil || !info.IsDir() {
		_, err = fmt.Fprintf(log, "tewake: this commit has no folder %s\n", spec.Dir)
	} else {
		exit, err = l.Procs.Run(ctx, command)
	}
	if errors.Is(err, proc.ErrTimeout) {
		exit.Code = 1
		_, err = fmt.Fprintf(log, "\ntewake: stopped after %s (timeouts.check)\n", command.Timeout)
	}
	if err := errors.Join(err, log.Close()); err != nil {
		return res, 0, err
	}
	err = judge(&res, spec, exit.Code)
	return res, exit.Code, err
}

// shellArgs makes a script of several lines fail when any of them does, as in CI.
func shellArgs(script string) []string {
	if strings.Contains(strings.TrimSpace(script), "\n") {
		return []string{"sh", "-ec", script}
	}
	return []string{"sh", "-c", script}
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

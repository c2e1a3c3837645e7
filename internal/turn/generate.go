package turn

import (
	"context"
	"errors"
	"time"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/workspace"
)

// GenerateRequest asks for a command that writes files to be run on a commit.
type GenerateRequest struct {
	Step, Commit, Command string
	Paths                 []string // the only files that are taken
	Copy                  []string
	Timeout               time.Duration
}

// Generated is the commit with those files, pinned, or else the command's failure.
type Generated struct {
	Commit  string       `json:"commit,omitempty"`
	Failure check.Report `json:"failure,omitempty"`
}

// Generate runs the command with no set-up, which may need what it generates.
func (l *Local) Generate(ctx context.Context, req GenerateRequest) (made Generated, err error) {
	ws, err := l.Pool.Lease(l.Run, req.Step, workspace.Agent)
	if err != nil {
		return made, err
	}
	defer func() { err = errors.Join(err, l.Release(req.Step)) }()
	if err := l.checkout(ctx, ws, req.Commit, Preparation{Copy: req.Copy}); err != nil {
		return made, err
	}
	if err := ws.SetSetupStamp(""); err != nil { // it may install, too
		return made, err
	}
	result, err := l.shell(ctx, ws, req.Step, check.Spec{Name: "generate", Run: req.Command}, req.Timeout)
	if err != nil || result.State == check.Failed {
		return Generated{Failure: check.Report{result}}, err
	}
	snap, err := ws.Snapshot(ctx, req.Step)
	if err == nil {
		made.Commit, err = l.Repo.Restore(ctx, req.Commit, snap.Commit, req.Paths)
	}
	if err != nil {
		return made, err
	}
	return made, l.Repo.Pin(ctx, l.Run, made.Commit)
}

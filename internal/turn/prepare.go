package turn

import (
	"context"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/workspace"
)

// prepareTurn brings ws to the request's commit, with the user's own files for
// agents. A set-up that fails is only a warning here, since the turn may be the
// one that mends it.
func (l *Local) prepareTurn(ctx context.Context, ws *workspace.Workspace, req Request) (warnings []string, err error) {
	stamp, err := l.checkout(ctx, ws, req.Commit, req.Preparation)
	if err != nil {
		return nil, err
	}
	var res CheckResult
	if req.Role.Access == role.Write {
		res, err = l.setUp(ctx, ws, req.Step, req.Commit, req.Preparation, stamp)
	} else {
		res.Warnings, err = l.reviewCopies(req.Preparation.Copy)
	}
	for _, failure := range res.Report {
		res.Warnings = append(res.Warnings, "set-up failed, so the agent may be unable to run the checks; see "+failure.Log)
	}
	if err == nil {
		err = ws.CopyAgentFiles(ctx) // last, since a set-up may check out again
	}
	return res.Warnings, err
}

// checkout brings ws to commit, and returns the stamp that a set-up for that
// commit leaves.
func (l *Local) checkout(ctx context.Context, ws *workspace.Workspace, commit string, p Preparation) (stamp string, err error) {
	if len(p.Setup) > 0 {
		read, err := l.Repo.Blobs(ctx, commit, toolchain.AffectsSetup)
		if err != nil {
			return "", err
		}
		stamp = text.Digest(append([]string{read}, p.Setup...)...)
	}
	if err := ws.Checkout(ctx, commit); err != nil {
		return "", err
	}
	_, err = ws.Copy(p.Copy)
	return stamp, err
}

// setUp runs the set-up unless ws has had it. The report is empty, or holds its
// failure.
func (l *Local) setUp(ctx context.Context, ws *workspace.Workspace, step, commit string, p Preparation, stamp string) (res CheckResult, err error) {
	if res.Warnings, err = l.reviewCopies(p.Copy); err != nil || len(p.Setup) == 0 || ws.SetupStamp() == stamp {
		return res, err
	}
	if err := ws.SetSetupStamp(""); err != nil {
		return res, err
	}
	ws.Touch()
	for _, line := range p.Setup {
		result, err := l.shell(ctx, ws, step+"."+check.Setup, check.Spec{Name: check.Setup, Run: line}, p.Timeout)
		if err != nil {
			return res, err
		}
		if result.State == check.Failed {
			res.Report = check.Report{result}
			break
		}
	}

	if err := ws.NoteHooks(ctx); err != nil {
		return res, err
	}

	// What the set-up wrote outside ignored paths would pass for an agent's work.
	snap, err := ws.Snapshot(ctx, "set-up")
	if err != nil {
		return res, err
	}
	if len(snap.Changes) > 0 {
		res.Warnings = append(res.Warnings, "set-up changed files that git does not ignore, which were put back: "+
			text.Some(git.Paths(snap.Changes))+"; if the checks need them, commit or ignore them")
		if _, err := l.checkout(ctx, ws, commit, p); err != nil {
			return res, err
		}
	}
	if len(res.Report) > 0 {
		return res, nil
	}
	if err := ws.KeepIgnored(ctx); err != nil {
		return res, err
	}
	return res, ws.SetSetupStamp(stamp)
}

// Ready brings a workspace to a commit as for an implementer, for a person to work in.
func (l *Local) Ready(ctx context.Context, ws *workspace.Workspace, commit string, p Preparation) (warnings []string, err error) {
	return l.prepareTurn(ctx, ws, Request{Step: "open", Commit: commit, Preparation: p, Role: role.Spec{Access: role.Write}})
}

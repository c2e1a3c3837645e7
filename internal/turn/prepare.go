package turn

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/workspace"
)

// setupResult is how a set-up ended.
type setupResult struct {
	failure  *check.Result // nil if it went well
	warnings []string
}

// Ready brings a workspace to a commit as for an implementer, for a person to work in.
func (l *Local) Ready(ctx context.Context, ws *workspace.Workspace, commit string, p Preparation) (warnings []string, err error) {
	return l.prepareTurn(ctx, ws, Request{Step: "open", Commit: commit, Preparation: p, Role: role.Spec{Access: role.Write}})
}

// prepareTurn brings ws to the request's commit, with the user's own files for
// agents. A set-up that fails is only a warning here, since the turn may be the
// one that mends it.
func (l *Local) prepareTurn(ctx context.Context, ws *workspace.Workspace, req Request) (warnings []string, err error) {
	if err := l.checkout(ctx, ws, req.Commit, req.Preparation); err != nil {
		return nil, err
	}
	stamp, err := l.setupStamp(ctx, req.Commit, req.Preparation.Setup)
	if err != nil {
		return nil, err
	}
	var setup setupResult
	if req.Role.Access == role.Write && ws.SetupStamp() != stamp {
		setup, err = l.setUpForEditing(ctx, ws, req.Step, req.Commit, req.Preparation)
	} else {
		setup.warnings, err = l.reviewCopies(req.Preparation.Copy)
	}
	if err != nil {
		return setup.warnings, err
	}
	if setup.failure != nil {
		setup.warnings = append(setup.warnings, "set-up failed, so the agent may be unable to run the checks; see "+setup.failure.Log)
		setup.warnings = append(setup.warnings, setup.failure.Denied...)
	}
	return setup.warnings, ws.CopyAgentFiles(ctx) // last, since a set-up may check out again
}

// checkout brings ws to commit, with the files that are to be copied.
func (l *Local) checkout(ctx context.Context, ws *workspace.Workspace, commit string, p Preparation) error {
	if err := ws.Checkout(ctx, commit); err != nil {
		return err
	}
	if _, err := ws.Copy(p.Copy); err != nil {
		return err
	}
	if p.TakenIn != nil && l.Worker != "" {
		if err := LearnTakenIn(ctx, l.Repo, l.Masker, p.TakenIn.From, p.TakenIn.To); err != nil {
			return err
		}
	}
	return l.learnCopies(ctx, ws)
}

// setupStamp identifies what the lines of a set-up install for commit. It is empty
// if there are none.
func (l *Local) setupStamp(ctx context.Context, commit string, lines []string) (string, error) {
	if len(lines) == 0 {
		return "", nil
	}
	manifests, err := l.Repo.Blobs(ctx, commit, toolchain.AffectsSetup)
	if err != nil {
		return "", err
	}
	python, err := l.isolator.PythonDigest(ctx, commit)
	return text.Digest(append([]string{manifests, python}, lines...)...), err
}

// setUpForEditing runs the whole set-up in a workspace whose changes will be
// committed, and stamps it.
func (l *Local) setUpForEditing(ctx context.Context, ws *workspace.Workspace, step, commit string, p Preparation) (res setupResult, err error) {
	if res.warnings, err = l.reviewCopies(p.Copy); err != nil || len(p.Setup) == 0 {
		return res, err
	}
	if err := ws.SetSetupStamp(""); err != nil {
		return res, err
	}
	if res.failure, err = l.runSetup(ctx, ws, step, p.Setup, p); err != nil {
		return res, err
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
		res.warnings = append(res.warnings, "set-up changed files that git does not ignore, which were put back: "+
			text.Some(git.Paths(snap.Changes))+"; commit or ignore them if agents need them")
		if err := l.checkout(ctx, ws, commit, p); err != nil {
			return res, err
		}
	}
	if res.failure != nil {
		return res, nil
	}
	stamp, err := l.setupStamp(ctx, commit, p.Setup)
	if err != nil {
		return res, err
	}
	return res, ws.SetSetupStamp(stamp)
}

// prepareCheck makes ws what a fresh clone of commit is after its set-up. It spares
// only the commands that would install the same dependencies again.
func (l *Local) prepareCheck(ctx context.Context, ws *workspace.Workspace, step, commit string, p Preparation) (res setupResult, err error) {
	if res.warnings, err = l.reviewCopies(p.Copy); err != nil {
		return res, err
	}
	files, err := l.Repo.Files(ctx, commit)
	if err != nil {
		return res, err
	}
	installs, builds := toolchain.SplitSetup(p.Setup, files)
	stamp, err := l.setupStamp(ctx, commit, installs)
	if err != nil {
		return res, err
	}
	// Without its stamp, the checkout removes what an earlier set-up installed.
	if stamp == "" || ws.SetupStamp() != stamp {
		if err := errors.Join(ws.SetSetupStamp(""), os.RemoveAll(toolchain.InstalledIn(ws.Private))); err != nil {
			return res, err
		}
	}
	if err := l.checkout(ctx, ws, commit, p); err != nil {
		return res, err
	}
	if ws.SetupStamp() != stamp {
		if res.failure, err = l.install(ctx, ws, step, installs, p, stamp); err != nil || res.failure != nil {
			return res, err
		}
	}
	res.failure, err = l.runSetup(ctx, ws, step, builds, p)
	return res, err
}

// install runs the commands that install dependencies. It stamps ws only if that
// was all that they did, since anything else may have been made from the commit's code.
func (l *Local) install(ctx context.Context, ws *workspace.Workspace, step string, lines []string, p Preparation, stamp string) (*check.Result, error) {
	failure, err := l.runSetup(ctx, ws, step, lines, p)
	if err != nil || failure != nil {
		return failure, err
	}
	written, err := ws.Written(ctx)
	if err != nil || slices.ContainsFunc(written, func(path string) bool { return !toolchain.HoldsDependencies(path) }) {
		return nil, err
	}
	if err := ws.KeepIgnored(ctx); err != nil {
		return nil, err
	}
	return nil, ws.SetSetupStamp(stamp)
}

// runSetup runs lines in order, and returns the failure of the first that fails.
func (l *Local) runSetup(ctx context.Context, ws *workspace.Workspace, step string, lines []string, p Preparation) (*check.Result, error) {
	for _, line := range lines {
		result, err := l.shell(ctx, ws, step+"."+check.Setup, check.Spec{Name: check.Setup, Run: line}, p.Timeout)
		if err != nil {
			return nil, err
		}
		if result.State == check.Failed {
			return &result, nil
		}
	}
	return nil, nil
}

package app

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/workspace"
)

func procsOf(r *journal.Run) *proc.Owner { return proc.NewOwner(filepath.Join(r.Dir(), "marks")) }

// tidy ends what a killed process left running, and frees the workspaces that
// the run will not come back to. The caller holds its lock.
func (a *App) tidy(r *journal.Run) error {
	if err := procsOf(r).Reap(); err != nil {
		return err
	}
	if err := a.repo.ClearLocks(r.ID, r.Branch); err != nil {
		return err
	}
	if err := a.keepGitWork(context.Background(), r); err != nil {
		return err
	}
	ended, err := hasEnded(r)
	if err != nil {
		return err
	}
	leases, err := a.journal.Leases()
	for _, l := range leases {
		if l.Run == r.ID && (ended && (l.Holder != visitor || r.Cancelled) || !heldByAgent(l)) {
			err = errors.Join(err, a.journal.Release(l.Run, l.Holder))
		}
	}
	return err
}

// hasEnded reports whether nothing of a run is left to resume.
func hasEnded(r *journal.Run) (bool, error) {
	stages, err := r.Stages()
	return r.Cancelled || !slices.ContainsFunc(stages, func(s journal.Stage) bool { return !s.Over() }), err
}

func heldByAgent(l journal.Lease) bool {
	return strings.HasPrefix(l.Workspace, string(workspace.Agent))
}

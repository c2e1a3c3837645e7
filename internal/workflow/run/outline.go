package run

import (
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// Outline returns the roles that req calls for, with the turns that each takes.
func Outline(req Request) []steps.Share {
	const rounds = maxAttempts + maxMerges - 1
	shares := PrepareOutline(req)
	for _, r := range []role.Spec{steps.Implementer.Spec, refactorer.Spec, steps.CodeReviewer.Spec, taskManager.Spec} {
		if !req.Quick || r.Name != refactorer.Name && r.Name != taskManager.Name {
			shares = append(shares, steps.Share{Role: r, Least: 1, Most: rounds, PerTask: true})
		}
	}
	return append(shares, steps.Share{Role: planner.Spec}, steps.Share{Role: steps.Diagnoser.Spec, Most: 1, PerTask: true})
}

// PrepareOutline is Outline for Prepare alone.
func PrepareOutline(req Request) (shares []steps.Share) {
	unread := len(req.Tasks) == 0 && req.PlanText != ""
	switch {
	case len(req.Tasks) == 0 && !unread && !req.Approved:
		shares = []steps.Share{
			{Role: explorer.Spec, Least: 1, Most: 1},
			{Role: planner.Spec, Least: 1, Most: 1 + planReturns},
			{Role: planReviewer.Spec, Least: 1, Most: 1 + planReturns},
		}
	case unread || req.Parallelize:
		shares = []steps.Share{{Role: planner.Spec, Least: 1, Most: 1}, {Role: planReviewer.Spec}}
	case req.Confirm: // the user may ask for a revision
		shares = []steps.Share{{Role: planner.Spec}, {Role: planReviewer.Spec}}
	}
	return shares
}

package ship

import (
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/workflow/release"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// Sync merges the base's new commits into the run's branch, through the queue.
func Sync(s *engine.Scope, req release.Request, base journal.Merged) {
	p := begin(s, req)
	base = engine.Keep(s, "base", base)
	if len(release.Local(s, req).Join(s, base, p.mender(steps.Implementer.Spec))) == 0 {
		s.Say(journal.Good, "the run has all of %s already", base.Name)
	} else {
		s.Say(journal.Good, "merged %s; the branch is at %s", base.Name, git.Short(s.Head()))
	}
	s.Release(p.desk.Workspace)
}

// SyncOutline returns the roles of Sync, which works alone unless there is a conflict.
func SyncOutline() []steps.Share {
	return []steps.Share{{Role: steps.Implementer.Spec, Most: 3}, {Role: steps.CodeReviewer.Spec, Most: 3}}
}

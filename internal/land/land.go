// Package land is the merge queue: it moves a run's branch, only ever to a
// tree that passed the checks, and lands no change twice.
package land

import (
	"context"
	"slices"

	"github.com/tewake/tewake/internal/check"
)

// Change is the work of one task: the difference between Base and Commit,
// which descends from Base. It lands as one commit with Message.
type Change struct {
	ID      string `json:"id"`
	Message string `json:"message"`
	Base    string `json:"base"`
	Commit  string `json:"commit"`
	// Carries holds the IDs of other changes whose work is part of this one.
	// They land when it does.
	Carries []string `json:"carries,omitempty"`
	// Merges, if set, is the second parent of the commit that it lands as.
	Merges string `json:"merges,omitempty"`
}

// ids returns the ID of c and those that it carries.
func (c Change) ids() []string { return append([]string{c.ID}, c.Carries...) }

// outstanding returns the changes that are still to be applied: each once, and
// none that is done or that another of them carries.
func outstanding(changes []Change, done func(id string) bool) []Change {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return done(c.ID) })
	skip := map[string]bool{}
	for _, c := range changes {
		for _, id := range c.Carries {
			skip[id] = skip[id] || id != c.ID
		}
	}
	var rest []Change
	for _, c := range changes {
		if !skip[c.ID] {
			skip[c.ID] = true
			rest = append(rest, c)
		}
	}
	return rest
}

// Intent says that the branch is about to move to Commit, or beyond it, and
// that Commit includes the change ID.
type Intent struct {
	ID     string `json:"id"`
	Commit string `json:"commit"`
}

// Ledger is the durable record of one run's intents. A change has landed if,
// and only if, the branch reaches the commit of one of its intents. It must
// be safe for concurrent use.
type Ledger interface {
	// Intend stores all of landed or none. An intent may be given again.
	Intend(landed []Intent) error
	// Intents returns all that were stored, oldest first.
	Intents() ([]Intent, error)
}

// CheckFunc runs the checks on commit. With retry, it runs a failed check once
// more to tell whether it is flaky; the queue asks for that only when the
// verdict falls on a single request. Calls never overlap, and ctx is that of
// any one of the Land calls that are waiting.
type CheckFunc func(ctx context.Context, commit string, retry bool) (check.Report, error)

// Landing is the outcome of a request to land. If it is not Done, either
// Conflicts or Report says why.
type Landing struct {
	Done bool `json:"done"`
	// Head is the branch afterwards, or the head on which the request failed.
	Head      string   `json:"head"`
	Conflicts []string `json:"conflicts,omitempty"`
	// Report is of the tree that landed or failed. If everything had landed
	// before it is of Head, which a commit of the user's may have turned red.
	Report check.Report `json:"report,omitempty"`
}

// CheckedOutError means that the branch cannot move, since it would change
// under a checkout. Nothing has landed; call Land again later.
type CheckedOutError struct {
	Path string // the worktree
}

func (e *CheckedOutError) Error() string { return "the run's branch is checked out in " + e.Path }

package journal

import (
	"database/sql"

	"github.com/tewake/tewake/internal/forge"
)

// Delivery is what has become of a run's work outside its own branch. The
// commits that are shipped form a second history, with the same files as the
// run's branch. As an Entry it replaces the run's earlier one.
type Delivery struct {
	Remote string `json:"remote,omitempty"`
	Branch string `json:"branch,omitempty"` // that the commits are for
	// Commit is the newest of them, and Pushed the newest that the remote has.
	Commit string `json:"commit,omitempty"`
	Pushed string `json:"pushed,omitempty"`
	// Source is the commit of the run's branch that they were last made from.
	Source string `json:"source,omitempty"`
	// Local is where tewake last put the branch that holds them in this repository.
	Local string `json:"local,omitempty"`
	// Merged holds the commits of others that the run's branch has taken in.
	Merged []Merged `json:"merged,omitempty"`
	// Origin is the run's base with those: the project without the run's work.
	Origin string `json:"origin,omitempty"`
	// Pull has the title and the text that tewake last wrote, not what people added.
	Pull forge.Pull `json:"pull,omitzero"`
	CI   CIState    `json:"ci,omitempty"` // on Pushed
	// HadCI says that CI has reported on some commit, so that silence is no answer.
	HadCI bool `json:"had_ci,omitempty"`
	// LeftOut holds the user's uncommitted files that were taken off the run's branch.
	LeftOut []string `json:"left_out,omitempty"`
	// LeftOutAt holds, for such a file, the last commit of the run's branch that had it.
	// It lacks a file whose changes the user has refused.
	LeftOutAt map[string]string `json:"left_out_at,omitempty"`
	Consent   Consent           `json:"consent,omitzero"`
}

// Consent is what the user has decided about a run's pushes. It holds for all later ones.
type Consent struct {
	// Branch may be moved although tewake did not make it.
	Branch string `json:"branch,omitempty"`
	// Commits may be published with their history, and so may the uncommitted Files.
	Commits []string `json:"commits,omitempty"`
	Files   []string `json:"files,omitempty"`
	// Withheld holds the untracked files that must not be published.
	Withheld []string `json:"withheld,omitempty"`
	// Protected holds, for a protected path, the commit in which the user accepted its content.
	Protected map[string]string `json:"protected,omitempty"`
}

// Merged is the head of a remote's branch, as it was merged.
type Merged struct {
	Name   string `json:"name"` // such as origin/main
	Commit string `json:"commit"`
	Local  bool   `json:"local,omitempty"` // it was named in this repository, and not fetched
}

// CIState is what is known of CI on a commit. Empty means that nobody has waited for it.
type CIState string

// The states of CI.
const (
	CIPending   CIState = "pending"
	CIPassed    CIState = "passed"
	CIFailed    CIState = "failed"
	CITolerated CIState = "tolerated" // it fails as on the base, or the user let it go
	CINone      CIState = "none"      // the project's checks stand in for it
)

// Settled reports whether CI holds nothing back.
func (c CIState) Settled() bool { return c == CIPassed || c == CITolerated || c == CINone }

func (d Delivery) write(tx *sql.Tx, run int) error {
	_, err := tx.Exec(`INSERT OR REPLACE INTO deliveries VALUES (?, ?)`, run, asJSON(&d))
	return err
}

// Delivery returns the run's delivery, which is zero if it has none.
func (r *Run) Delivery() (Delivery, error) {
	return first(list(r.j, func(d *Delivery) []any { return []any{asJSON(d)} }, `SELECT delivery FROM deliveries WHERE run = ?`, r.Number))
}

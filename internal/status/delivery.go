package status

import (
	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/journal"
)

// Delivery is where a run's work has been shipped to, as tewake last saw it.
type Delivery struct {
	Branch string `json:"branch"`
	Commit string `json:"commit"`
	// Remote is nil while nothing has been pushed. From then on Commit is what it has.
	Remote      *string      `json:"remote"`
	PullRequest *PullRequest `json:"pull_request"`
	// CI is nil unless a team has looked at it on that commit.
	CI *journal.CIState `json:"ci"`
}

// PullRequest is a run's pull request.
type PullRequest struct {
	Number int             `json:"number"`
	URL    string          `json:"url"`
	State  forge.PullState `json:"state"`
	Draft  bool            `json:"draft"`
}

// deliveryOf returns nil for a run that has made no commit to ship.
func deliveryOf(d journal.Delivery) *Delivery {
	if d.Local == "" && d.Pushed == "" {
		return nil
	}
	shown := &Delivery{Branch: d.Branch, Commit: d.Commit}
	if d.Pushed != "" {
		shown.Remote, shown.Commit = &d.Remote, d.Pushed
	}
	if p := d.Pull; p.Number != 0 {
		shown.PullRequest = &PullRequest{p.Number, p.URL, p.State, p.Draft}
	}
	if d.CI != "" {
		shown.CI = &d.CI
	}
	return shown
}

// Package release is what ship and team share: it turns the run's branch into
// commits that people will read, pushes them, and keeps their pull request.
//
// The run's branch has a commit for each piece of work, and takes in other
// people's commits through the merge queue. What is pushed is a second history
// with the same files. Models write its words, and nothing else.
package release

import (
	"cmp"
	"context"
	"strings"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/remote"
)

// Options is what the user asked of a release. It is pinned.
type Options struct {
	Branch string `json:"branch,omitempty"`
	Base   string `json:"base,omitempty"`
	NoPR   bool   `json:"no_pr,omitempty"`
	NoPush bool   `json:"no_push,omitempty"`
}

// Request is what a release is for.
type Request struct {
	Options
	From     git.Position // where the user's checkout stood when the run began
	Title    string
	Text     string // the user's request
	Plan     string // the document, if there is one
	PlanFile string // the user's, if there is one
	Language string // as configured
	// Implements holds the requirements of a design that Tasks are for.
	Implements []string
	Tasks      []planfile.Task
	Closes     int // an issue's number
	// Unbuilt holds the titles of the plan's tasks that have not landed.
	Unbuilt []string
	// Documents holds the uncommitted files of the design, which ship with the work.
	Documents []string
	// Staged holds the new files that --dirty took in and that were in the user's index.
	Staged []string
	// GivenTasks holds the tasks of a plan that the user gave, as they gave them.
	GivenTasks []planfile.Task
}

// Release is a run's way to its pull request. A standing team stores it as JSON.
type Release struct {
	journal.Delivery
	Options Options      `json:"options"`
	Route   remote.Route `json:"route"`
	// OwnBranch is false only in shipping that an earlier version began. That went to
	// the branch that the run began on, and its stored steps are about that branch.
	OwnBranch bool `json:"own_branch,omitempty"`
	// BaseHead and BranchHead are where the remotes' branches were last seen.
	BaseHead   string `json:"base_head,omitempty"`
	BranchHead string `json:"branch_head,omitempty"`
	// Allowed holds the digests of the likely secrets that the user lets through.
	Allowed []string `json:"allowed,omitempty"`

	// Request is not stored: whoever decodes a Release sets it again.
	Request Request `json:"-"`

	last attempt
}

// Local takes up the run's delivery for work that reaches no remote.
func Local(s *engine.Scope, req Request) *Release {
	r := &Release{Delivery: s.Delivery(), Request: req}
	r.Commit = cmp.Or(r.Commit, r.start(s))
	return r
}

// Open takes up the run's delivery, or begins one.
func Open(s *engine.Scope, req Request) *Release {
	d := s.Delivery()
	wish := remote.Wish{Base: req.Base, Branch: req.Branch, LastBase: d.Pull.Base, From: req.From}
	if d.Pushed != "" || d.Consent.Branch == d.Branch {
		wish.LastBranch = d.Branch
	}
	r := engine.Reach(s, "route", "", func(ctx context.Context, far *remote.Remote) (*Release, error) {
		route, err := far.Route(ctx, wish)
		return &Release{Options: req.Options, Route: route, OwnBranch: true}, err
	})
	r.Request, r.Delivery = req, d
	r.Remote, r.Commit = r.Route.Remote, cmp.Or(d.Commit, r.start(s))
	if d.Remote != r.Remote { // what the user allowed was for other readers
		r.Consent = journal.Consent{Withheld: d.Consent.Withheld, Protected: d.Consent.Protected}
	}
	r.chooseBranch(wish.LastBranch != "")
	if r.OwnBranch && r.Proposes() && r.Pull.Number == 0 {
		s.Say(journal.Info, "the pull request will be for %s/%s", r.Route.BaseRemote, r.Route.Base)
	}
	return r
}

// start returns the user's commit that the release's history begins with. Unlike the
// run's base, it has no uncommitted file.
func (r *Release) start(s *engine.Scope) string {
	from := r.Request.From
	if from.Commit == "" && from.Branch != "" {
		return s.EmptyRoot()
	}
	return cmp.Or(from.Commit, s.Base())
}

// Pushes reports whether the commits go to a remote.
func (r *Release) Pushes() bool { return r.Remote != "" && !r.Options.NoPush }

// Proposes reports whether they go into a pull request too.
func (r *Release) Proposes() bool { return r.Pushes() && !r.Options.NoPR && r.Route.NoForge == "" }

// Begun reports whether there is any commit to show.
func (r *Release) Begun(s *engine.Scope) bool {
	return r.Pushed != "" || r.Local != "" || r.Commit != r.start(s)
}

// continues reports whether the branch is the one that the user was working on.
func (r *Release) continues() bool { return r.Branch != "" && r.Branch == r.Request.From.Branch }

// Record stores the delivery as it is now.
func (r *Release) Record(s *engine.Scope) { s.Deliver(r.Delivery) }

// Report says where the work is, and what the user has to do about it.
func (r *Release) Report(s *engine.Scope) {
	switch {
	case !r.Begun(s):
		s.Say(journal.Warn, "the run has changed nothing, so nothing was committed")
		return
	case r.Remote == "":
		s.Say(journal.Good, "committed on the branch %s; the repository has no remote, so nothing was pushed", r.localBranch(s))
	case !r.Pushes():
		s.Say(journal.Good, "committed on the branch %s; nothing was pushed", r.localBranch(s))
	case r.Pull.Number != 0:
		s.Say(journal.Good, "pull request: %s", r.Pull.URL)
	case !r.Options.NoPR:
		s.Say(journal.Warn, "no pull request was opened: %s", r.Route.NoForge)
	}
	if r.Pushes() && r.continues() {
		s.Say(journal.Info, "your %s is behind what was pushed; %s", r.Branch, r.howToCatchUp(s))
		if len(r.uncommittedAlong(s)) > 0 {
			s.Say(journal.Info, "that brings the files that you had not committed too, so put yours aside first with `git stash -u`")
		}
	}
}

// howToCatchUp gives no command while that would cost the user a file.
func (r *Release) howToCatchUp(s *engine.Scope) string {
	if ignored := s.IgnoredInTheWay(r.Commit); len(ignored) > 0 {
		return "git ignores what you have at " + strings.Join(ignored, ", ") + ", so a pull would overwrite it; move that out of the checkout first"
	}
	return "catch up with `git pull --ff-only " + git.Quote(r.Remote) + " " + git.Quote(r.Branch) + "`"
}

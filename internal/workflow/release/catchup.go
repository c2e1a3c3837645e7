package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/remote"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// Incoming is a difference that other people have made.
type Incoming engine.Range

// Onto returns commit with the difference applied, conflict markers and all. A
// diff from there shows the run's own work, with how it resolved those.
func (in Incoming) Onto(s *engine.Scope, commit string) string {
	if commit == in.From {
		return in.To
	}
	return engine.Git(s, "onto", commit, func(ctx context.Context, repo *git.Repo) (string, error) {
		merged, err := repo.Merge(ctx, in.From, commit, in.To)
		if err != nil {
			return "", err
		}
		return s.Pin(repo.Extend(ctx, commit, merged.Tree, "With other people's work"))
	})
}

// CatchUp merges into the run's branch what others have pushed to the release's
// branch and, if withBase, to its base. It returns what it merged.
func (r *Release) CatchUp(s *engine.Scope, withBase bool, mend steps.Mender) (all []Incoming) {
	if r.Remote == "" {
		return nil
	}
	type fetched struct{ Branch, Base, BaseName string }
	heads := engine.Reach(s, "fetch", "", func(ctx context.Context, far *remote.Remote) (f fetched, err error) {
		// A push would bring back a branch that was deleted with its pull request.
		if f.BaseName = r.Route.Base; r.Pull.Number != 0 && r.Proposes() {
			pull, err := far.OpenPull(ctx, r.Pull.Number)
			if f.BaseName = pull.Base; err != nil {
				return f, err
			}
		}
		if f.Branch, err = far.Head(ctx, r.Remote, r.Branch); err != nil {
			return f, err
		}
		if f.Branch == "" && r.Pull.Number != 0 && r.Pushes() && !r.Proposes() {
			return f, &forge.Error{Kind: forge.Refused, Message: fmt.Sprintf("the branch of %s has been deleted; give another --branch", r.Pull.URL)}
		}
		f.Base, err = far.Head(ctx, r.Route.BaseRemote, f.BaseName)
		return f, err
	})
	r.BranchHead, r.BaseHead, r.Route.Base = heads.Branch, heads.Base, heads.BaseName
	r.yieldName(s)

	switch name := r.Remote + "/" + r.Branch; {
	case r.BranchHead == "":
		r.Pushed = ""
	case r.Pushed == "":
		all = r.Join(s, journal.Merged{Name: name, Commit: r.BranchHead}, mend)
	case r.Pushed != r.BranchHead:
		all = r.follow(s, name, mend)
	}
	if withBase && r.BaseHead != "" {
		all = append(all, r.Join(s, journal.Merged{Name: r.Route.BaseRemote + "/" + r.Route.Base, Commit: r.BaseHead}, mend)...)
	}
	return all
}

// Join takes in a branch that has a history of its own.
func (r *Release) Join(s *engine.Scope, theirs journal.Merged, mend steps.Mender) (all []Incoming) {
	head := s.Head()
	in := Incoming{To: theirs.Commit}
	in.From = engine.Git(s, "merge-base", theirs.Commit, func(ctx context.Context, repo *git.Repo) (string, error) {
		base, err := repo.MergeBase(ctx, theirs.Commit, head, r.Commit)
		if errors.Is(err, git.ErrUnrelated) {
			err = fault.New("%s shares no commit with this run", theirs.Name).Remedy("In a shallow clone, run `git fetch --unshallow`; otherwise give another --base.")
		}
		return base, err
	})
	if in.From != in.To {
		r.merge(s, theirs, in, mend)
		r.Origin, all = in.Onto(s, cmp.Or(r.Origin, s.Base())), []Incoming{in}
	}
	r.Merged = append(slices.DeleteFunc(slices.Clone(r.Merged), func(m journal.Merged) bool { return m.Name == theirs.Name }), theirs)
	if len(all) > 0 {
		r.Record(s)
	}
	return all
}

// follow takes in what was done to the branch since the last push, even a rewrite.
// The release goes on from there, and makes its unpushed commits anew.
func (r *Release) follow(s *engine.Scope, name string, mend steps.Mender) (all []Incoming) {
	in := engine.Git(s, "incoming", r.BranchHead, func(ctx context.Context, repo *git.Repo) (Incoming, error) {
		if ok, err := repo.IsAncestor(ctx, r.Commit, r.BranchHead); ok || err != nil {
			return Incoming{From: r.Commit, To: r.BranchHead}, err
		}
		to, err := s.Pin(repo.Graft(ctx, r.BranchHead, r.Pushed))
		return Incoming{From: r.Pushed, To: to}, err
	})
	if len(s.Changed(in.From, in.To)) > 0 {
		r.merge(s, journal.Merged{Name: name, Commit: r.BranchHead}, in, mend)
		all = []Incoming{in}
	}
	r.Commit, r.Pushed, r.CI = r.BranchHead, r.BranchHead, ""
	r.Record(s)
	return all
}

func (r *Release) merge(s *engine.Scope, theirs journal.Merged, in Incoming, mend steps.Mender) {
	s.Say(journal.Info, "%s has moved; merging %s", theirs.Name, git.Short(theirs.Commit))
	steps.Merging(s, mergeMessage(theirs), theirs.Commit, engine.Range(in)).Settle(s, mend)
}

// mergeMessage is git's own, which commit linters know.
func mergeMessage(m journal.Merged) string {
	if m.Local {
		return fmt.Sprintf("Merge branch '%s'\n", m.Name)
	}
	return fmt.Sprintf("Merge remote-tracking branch '%s'\n", m.Name)
}

// line is the release's history once it has all that the run's branch has merged.
type line struct {
	Parent string        `json:"parent"`
	Merges []engine.Part `json:"merges,omitempty"` // the commits to make on Parent
	Tip    string        `json:"tip"`              // has the files that those will have
}

// line needs no merge commit where the release has none of its own yet.
func (r *Release) line(s *engine.Scope, head string) line {
	input := head
	if len(r.Consent.Withheld) > 0 { // a line from before that choice may have the files
		input += " without withheld files"
	}
	return engine.Git(s, "line", input, func(ctx context.Context, repo *git.Repo) (line, error) {
		l := line{Parent: r.Commit, Tip: r.Commit}
		for _, m := range r.Merged {
			joined, err := repo.Join(ctx, l.Tip, m.Commit, head)
			switch {
			case err != nil:
				return l, err
			case joined == l.Tip:
			case joined == m.Commit && len(l.Merges) == 0:
				l.Parent = joined
			default:
				l.Merges = append(l.Merges, engine.Part{Message: mergeMessage(m), From: joined, Merge: m.Commit})
			}
			l.Tip = joined
		}
		_, err := s.Pin(l.Tip, nil)
		return l, err
	})
}

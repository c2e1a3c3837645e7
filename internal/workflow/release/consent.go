package release

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/remote"
	"github.com/tewake/tewake/internal/text"
)

// What is shipped only with the user's consent.

// leaveOut is the option of the question push that goes on without the untracked files.
const leaveOut = "leave-out"

// A pastPush is a commit that a remote's branch has. The zero value is no push.
type pastPush struct {
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
}

// pushedUnasked returns the push that an earlier version made after this point of the
// workflow, where it had no question. No answer can take back what the remote has.
func (r *Release) pushedUnasked(s *engine.Scope) pastPush {
	if r.OwnBranch || !r.Pushes() {
		return pastPush{}
	}
	return engine.Reach(s, "pushed-unasked", "", func(ctx context.Context, far *remote.Remote) (pastPush, error) {
		d := s.LatestDelivery()
		if d.Remote != r.Remote || d.Pushed == "" || d.Pushed == r.Pushed {
			return pastPush{}, nil
		}
		head, err := far.Head(ctx, d.Remote, d.Branch)
		if err != nil || head == "" {
			return pastPush{}, err
		}
		stillThere, err := far.Repo.IsAncestor(ctx, d.Pushed, head)
		if !stillThere {
			return pastPush{}, err
		}
		return pastPush{Branch: d.Branch, Commit: d.Pushed}, nil
	})
}

// askToPush returns once a push of head would do nothing that the user has not allowed:
// move a branch that tewake did not make, or publish work that is not the run's.
func (r *Release) askToPush(s *engine.Scope, head string, unasked pastPush) {
	if !r.Pushes() || !r.hasNews(s, head) {
		return
	}
	for {
		moves := r.continues() && !r.mayMove() && unasked.Branch != r.Branch
		work := r.needsConsent(s, cmp.Or(unasked.Commit, r.Pushed))
		if !moves && work.Empty() {
			return
		}
		answer := s.Ask(r.pushQuestion(s, moves, work))
		if answer.Option == engine.Abort {
			// A resumed run looks again, since the user may have pushed the work themselves.
			s.Abort("the push was stopped at your word")
			continue
		}
		if moves {
			r.Consent.Branch = r.Branch
		}
		if len(work.Commits) > 0 {
			r.Consent.Commits = text.Union(r.Consent.Commits, r.usersTips())
		}
		r.Consent.Files = text.Union(r.Consent.Files, work.Edited, work.Staged)
		if answer.Option == leaveOut {
			r.Consent.Withheld = text.Union(r.Consent.Withheld, work.Untracked)
			r.dropUnpushed(s)
		} else {
			r.Consent.Files = text.Union(r.Consent.Files, work.Untracked)
		}
		r.Record(s)
		return
	}
}

// hasNews reports whether shipping head may push anything.
func (r *Release) hasNews(s *engine.Scope, head string) bool {
	if !r.Begun(s) {
		return len(s.Changed(r.Commit, head)) > 0
	}
	return r.Pushed != r.Commit || r.Source != head
}

func (r *Release) pushQuestion(s *engine.Scope, moves bool, work UsersWork) engine.Question {
	view := struct {
		Run, Remote, Moves, List string
		Work                     UsersWork
	}{Run: s.RunID(), Remote: r.Remote, List: work.List(), Work: work}
	if moves {
		view.Moves = r.Branch
	}
	// Views offer the first option, so that one publishes the least.
	q := journal.Question{Kind: journal.Push, Options: []string{engine.Abort, engine.Approve}, Text: prompts.Render("push", view)}
	if len(work.Untracked) > 0 {
		q.Options = []string{engine.Abort, leaveOut, engine.Approve}
	}
	return engine.Question{Question: q, About: text.Digest(r.Remote, view.Moves, view.List)}
}

// needsConsent returns the user's work that the next push would publish, and that they
// have not decided on. --branch is their word for all but new files.
// The uncommitted files go with the first push, so pushed settles them unless it is "".
func (r *Release) needsConsent(s *engine.Scope, pushed string) (work UsersWork) {
	if start := r.start(s); pushed == "" && start != s.Base() {
		work = engine.Git(s, "uncommitted", s.Base(), func(ctx context.Context, repo *git.Repo) (UsersWork, error) {
			settled := slices.Concat(r.Request.Documents, r.Consent.Files, r.Consent.Withheld)
			for _, published := range []string{r.BaseHead, r.BranchHead} {
				if published != "" { // the user may have pushed the same since
					settled = append(settled, without(s.Changed(start, s.Base()), s.Changed(published, s.Base()))...)
				}
			}
			return Uncommitted(ctx, repo, start, s.Base(), r.Request.Staged, func(path string) bool {
				return slices.Contains(settled, path) || r.isPrivate(s, path)
			})
		})
	}
	if r.Options.Branch != "" {
		work.Edited = nil
		return work
	}
	work.Commits = r.unpublished(s, without(r.usersTips(), r.Consent.Commits), r.Consent.Commits...)
	return work
}

// usersTips returns the commits by which the user's own history enters the release: the
// one that the run began on, and those that sync merged.
func (r *Release) usersTips() (tips []string) {
	if from := r.Request.From.Commit; from != "" {
		tips = append(tips, from)
	}
	for _, m := range r.Merged {
		if m.Local {
			tips = append(tips, m.Commit)
		}
	}
	return tips
}

// unpublished returns the commits that tips reach, less those on a remote's branch and
// those that allowed reaches.
func (r *Release) unpublished(s *engine.Scope, tips []string, allowed ...string) []git.Entry {
	if len(tips) == 0 {
		return nil
	}
	return engine.Reach(s, "unpublished", strings.Join(tips, " "), func(ctx context.Context, far *remote.Remote) ([]git.Entry, error) {
		return s.MaskSubjects(far.Unpublished(ctx, tips, slices.Concat([]string{r.BaseHead, r.BranchHead}, allowed)...))
	})
}

// dropUnpushed has the release's commits that are not pushed made anew, so that what
// is left out is in no history either.
func (r *Release) dropUnpushed(s *engine.Scope) {
	r.Commit, r.last = cmp.Or(r.Pushed, r.start(s)), attempt{}
	if r.Pushed == "" {
		r.Source = ""
	}
}

// askAboutProtected asks about the protected files that the run has changed in head
// without the user's consent, unless pushed has them so. It returns those that they refuse.
func (r *Release) askAboutProtected(s *engine.Scope, head, pushed string) (refused []string) {
	origin := cmp.Or(r.Origin, s.Base())
	paths := engine.Git(s, "protected", head, func(context.Context, *git.Repo) ([]string, error) {
		paths := s.Changed(origin, head)
		if pushed != "" {
			paths = among(paths, s.Changed(pushed, head))
		}
		planned := engine.PlannedFiles{All: filesOf(r.Request.Tasks), Given: filesOf(r.Request.GivenTasks)}
		return slices.DeleteFunc(s.WithoutConsent(head, paths, planned), func(path string) bool {
			accepted := r.Consent.Protected[path]
			return r.isPrivate(s, path) || accepted != "" && !slices.Contains(s.Changed(accepted, head), path)
		}), nil
	})
	if len(paths) == 0 {
		return nil
	}
	view := struct {
		Paths    []string
		From, To string
	}{printable(paths), git.Short(origin), git.Short(head)}
	q := journal.Question{Kind: journal.OutOfScope, Options: []string{engine.Reject, engine.Approve}, Text: prompts.Render("protected", view)}
	if s.Ask(engine.Question{Question: q, About: head}).Option != engine.Approve {
		s.Remark("put back, as protected files that you refused: %s", text.Some(paths))
		r.dropUnpushed(s)
		r.Record(s)
		return paths
	}
	accepted := map[string]string{}
	maps.Copy(accepted, r.Consent.Protected)
	for _, path := range paths {
		accepted[path] = head
	}
	r.Consent.Protected = accepted
	r.Record(s)
	return nil
}

func filesOf(tasks []planfile.Task) (files []string) {
	for _, t := range tasks {
		files = append(files, t.Files...)
	}
	return files
}

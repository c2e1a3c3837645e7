package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/remote"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// Sent is what came of Send. If it is not Done, the caller has Evidence mended,
// calls Adopt and CatchUp, and sends the branch again.
type Sent struct {
	Done     bool
	Evidence []steps.Evidence // a hook's refusal, or secrets to take out
	// Complaint is what the hook printed.
	Complaint string
	changed   string // the commit that was sent, as hooks changed it
	source    string
}

// attempt is what the last try at committing leaves for the next.
type attempt struct {
	words   *Commits         // if they are still good
	refusal []steps.Evidence // which may have been about them
}

// Send commits the files of head, which is on the run's branch, and pushes them.
// write is asked for the words, if there is anything new.
func (r *Release) Send(s *engine.Scope, head string, write func(Draft) Commits) Sent {
	l := r.line(s, head)
	paths := s.Changed(l.Tip, head)
	if len(r.private(s, l.Tip, head)) > 0 {
		return Sent{}
	}
	if len(paths)+len(l.Merges) == 0 && (!r.Begun(s) || l.Tip == r.Commit && (!r.Pushes() || r.Pushed == r.Commit)) {
		return Sent{Done: true}
	}
	if r.Remote != "" {
		if evidence := r.screen(s, l, head); len(evidence) > 0 {
			return Sent{Evidence: evidence}
		}
	}

	req := engine.CommitRequest{Parent: l.Parent, Source: head, Parts: l.Merges}
	words, branch := r.last.words, r.Branch
	if len(paths) > 0 {
		if words == nil {
			words = new(write(r.draft(s, l.Tip, head, paths)))
		}
		req.Parts = slices.Concat(req.Parts, r.withTrailers(s, head, words.parts(head, paths)))
		r.name(s, *words)
	}
	r.name(s, Commits{}) // if there are only merges
	if r.Pushes() {
		req.Push = &engine.Push{Remote: r.Remote, Branch: r.Branch, Old: r.BranchHead}
	}
	made := s.Commit(req)
	sent := Sent{changed: made.Changed, source: head}
	if r.last = (attempt{}); made.Refusal != nil {
		r.Branch = branch // other words may name it otherwise
	}
	switch added := r.private(s, head, cmp.Or(made.Changed, head)); {
	case len(added) > 0:
		s.Abort(fmt.Sprintf("a hook staged what is never committed: %s; have git ignore that, such as in .git/info/exclude, and resume", text.Some(added)))
		sent, r.last.words = Sent{}, words
	case made.Refusal != nil && made.Changed != "":
		r.last.words = words
	case made.Refusal != nil:
		s.Say(journal.Bad, "%s failed: %s", made.Refusal.Command, text.Line(made.Refusal.Excerpt, 300))
		steps.FileChecks(s, "", check.Report{*made.Refusal})
		sent.Evidence = steps.CheckEvidence(check.Report{*made.Refusal}, "when the work was committed, with the project's own git hooks. Mend what it complains of, and never the hook")
		sent.Complaint, r.last.refusal = made.Refusal.Excerpt, sent.Evidence
	default:
		r.Source = head
		r.keep(s, made.Tip, l.Parent)
		sent.Done = made.Changed == "" && (!r.Pushes() || r.push(s))
	}
	return sent
}

// Adopt lands what hooks changed in the files that were sent, so that the checks
// run on that too.
func (r *Release) Adopt(s *engine.Scope, sent Sent, mend steps.Mender) {
	if sent.changed == "" {
		return
	}
	s.Say(journal.Warn, "a hook changed %s; checking that too", text.Some(s.Changed(sent.source, sent.changed)))
	message := steps.CommitMessage(s, "Take in what the hooks changed", "")
	steps.Merging(s, message, "", engine.Range{From: sent.source, To: sent.changed}).Settle(s, mend)
}

// name gives the release a branch that nobody has, unless it has one.
func (r *Release) name(s *engine.Scope, words Commits) {
	if r.Branch != "" {
		return
	}
	number, slug, _ := strings.Cut(s.RunID(), "-")
	name := words.kind() + "/" + slug
	r.Branch = engine.Reach(s, "name", "", func(ctx context.Context, far *remote.Remote) (string, error) {
		names := []string{name, name + "-" + number}
		for n := 2; n < 100; n++ {
			names = append(names, fmt.Sprintf("%s-%s-%d", words.kind(), slug, n))
		}
		return far.FreeBranch(ctx, names...)
	})
}

// localBranch holds the commits in this repository. It is never the user's own.
func (r *Release) localBranch(s *engine.Scope) string {
	if r.continues() {
		return "tewake/" + s.RunID() + "-commits"
	}
	return r.Branch
}

// keep makes tip the release's commit. The local branch follows, for as long as
// the user has neither moved it nor checked it out.
func (r *Release) keep(s *engine.Scope, tip, parent string) {
	type kept struct {
		Local   string
		Commits []git.Entry
	}
	branch := r.localBranch(s)
	k := engine.Git(s, "keep", tip, func(ctx context.Context, repo *git.Repo) (k kept, err error) {
		k.Local = r.Local
		if k.Commits, err = repo.Log(ctx, git.Span{Tip: tip, Not: []string{parent, r.BaseHead, r.BranchHead}}, 50); err != nil || r.continues() && r.Pushes() {
			return k, err
		}
		if worktree, err := repo.CheckedOut(ctx, branch); worktree != "" || err != nil {
			return k, err
		}
		if err := repo.MoveBranch(ctx, branch, r.Local, tip, "tewake: ship "+s.RunID()); err != nil && !errors.Is(err, git.ErrMoved) {
			return k, err
		}
		if now, err := repo.Resolve(ctx, "refs/heads/"+branch); now != tip {
			return k, err
		}
		k.Local = tip
		return k, nil
	})
	for _, c := range slices.Backward(k.Commits) {
		s.Say(journal.Info, "committed %s", c)
	}
	if k.Local != tip && !r.Pushes() {
		s.Remark("the branch %s is in your hands and was left alone; the commits end at %s", branch, git.Short(tip))
	}
	r.Commit, r.Local = tip, k.Local
	r.Record(s)
}

// push reports false if someone else has pushed first.
func (r *Release) push(s *engine.Scope) bool {
	from := r.Request.From.Commit
	for _, m := range r.Merged {
		if m.Local && m.Name == r.Request.From.Branch {
			from = m.Commit
		}
	}
	if r.Pushed == "" && from != "" && r.Route.Base != "" {
		along := engine.Git(s, "along", from, func(ctx context.Context, repo *git.Repo) ([]git.Entry, error) {
			return repo.Log(ctx, git.Span{Tip: from, Not: []string{r.BaseHead, r.BranchHead}}, 1000)
		})
		var names []string
		for _, c := range along {
			names = append(names, c.String())
		}
		if len(along) > 0 {
			s.Remark("%s of yours, not pushed before, went along: %s", text.Count(len(along), "commit"), text.Some(names))
		}
		if dirty := s.Changed(cmp.Or(r.Request.From.Commit, s.Base()), s.Base()); len(dirty) > 0 {
			s.Remark("the uncommitted files that the run began with went along: %s", text.Some(dirty))
		}
	}
	if !engine.Reach(s, "push", r.Commit, func(ctx context.Context, far *remote.Remote) (bool, error) { return far.Send(ctx, r.Branch, r.Commit) }) {
		s.Say(journal.Warn, "someone has pushed to %s meanwhile", r.Branch)
		return false
	}
	r.Pushed, r.BranchHead, r.CI = r.Commit, r.Commit, ""
	r.Record(s)
	s.Say(journal.Good, "pushed %s to %s/%s", git.Short(r.Commit), r.Remote, r.Branch)
	return true
}

package engine

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/turn"
)

// What it takes to turn the run's branch into commits for other people.

// The parts of a call of Commit.
type (
	CommitRequest = turn.CommitRequest
	Part          = turn.Part
	Push          = turn.Push
	Committed     = turn.Committed
)

// Commit makes the commits that req describes; the engine adds how to set up.
// They are journalled when it returns, and no branch has them yet.
func (s *Scope) Commit(req CommitRequest) Committed {
	x := s.x
	req.Step = s.stepKey("commit")
	return step(s, journal.Step{Key: req.Step, Input: req.Source, Kind: journal.GitStep}, func(*pending) Committed {
		suite, err := x.suite(x.ctx, "", req.Source)
		s.must(err)
		req.Preparation, req.Timeout = x.preparation(suite), time.Duration(x.Config.Timeouts.Check)
		if req.Push != nil {
			req.Push.URL = x.Remote.Push.URLs[1]
		}
		made, err := x.Local.Commit(x.ctx, req)
		x.warn(req.Step, made.Warnings)
		if err != nil && x.ctx.Err() == nil && x.standingOf(err).State == journal.Failed {
			s.await(func() (bool, suspension) { return false, suspension{reason: refused, message: err.Error()} })
		}
		s.must(err)
		return made
	})
}

// Git is a step of work on commits alone, whose outcome holds for input. f must
// pin any commit that it makes and returns.
func Git[T any](s *Scope, name, input string, f func(context.Context, *git.Repo) (T, error)) T {
	return step(s, journal.Step{Key: s.stepKey(name), Input: input, Kind: journal.GitStep}, func(*pending) T {
		value, err := f(s.x.ctx, s.x.Repo)
		s.must(err)
		return value
	})
}

// Pin keeps a commit from garbage collection for as long as the run needs it.
// It is for the function of a Git step.
func (s *Scope) Pin(commit string, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return commit, s.x.Repo.Pin(s.x.ctx, s.x.Run.ID, commit)
}

// Head returns the commit that the run's branch is at.
func (s *Scope) Head() string { return s.Stack(nil, nil).Head }

// Delivery returns what has been recorded with Deliver, in any stage.
func (s *Scope) Delivery() journal.Delivery {
	return step(s, journal.Step{Key: s.stepKey("delivery"), Kind: journal.GitStep}, func(*pending) journal.Delivery { return s.delivery() })
}

func (s *Scope) delivery() journal.Delivery {
	s.must(s.x.Run.Write())
	d, err := s.x.Run.Delivery()
	s.must(err)
	return d
}

// Deliver records what has become of the run's work.
func (s *Scope) Deliver(d journal.Delivery) {
	s.note("deliver", "", func(p *pending) { p.with = append(p.with, d) })
}

// Origin returns the project without the run's work: its base, with whatever of
// others' has been merged in. It is not a step, so it serves only to show diffs.
func (s *Scope) Origin() string { return cmp.Or(s.delivery().Origin, s.Base()) }

// Secrets returns the likely credentials in what the commits of span add and, if
// then is set, in what that commit's files change in the span's tip.
func (s *Scope) Secrets(span git.Span, then string) []toolchain.Secret {
	x := s.x
	return step(s, journal.Step{Key: s.stepKey("secrets"), Input: span.Tip + then, Kind: journal.GitStep}, func(*pending) []toolchain.Secret {
		tree, err := x.Repo.Tree(x.ctx, cmp.Or(then, span.Tip))
		s.must(err)
		span.Tip, err = x.Repo.Extend(x.ctx, span.Tip, tree, "What is coming")
		s.must(err)
		patch, w := io.Pipe()
		defer patch.Close() //nolint:errcheck // always nil
		go func() { w.CloseWithError(x.Repo.Patches(x.ctx, w, span)) }()
		found, err := toolchain.Secrets(patch, func(line string) bool { return x.Remote.Masker.String(line) != line })
		s.must(err)
		return found
	})
}

// Private returns the patterns of the user's files that are copied into workspaces.
func (s *Scope) Private() []string { return s.x.Config.Copy }

// MarkVerified records that commit has passed all that verify asks.
func (s *Scope) MarkVerified(commit string) {
	step(s, journal.Step{Key: s.stepKey("verified"), Input: s.verification(commit), Kind: journal.VerifiedStep}, func(*pending) string { return commit })
}

// Verified reports whether any stage has verified the files of commit, with the
// checks as they are now.
func (s *Scope) Verified(commit string) bool {
	return step(s, journal.Step{Key: s.stepKey("is-verified"), Input: commit, Kind: journal.GitStep}, func(*pending) bool {
		all, err := s.x.Run.Steps(journal.VerifiedStep)
		s.must(err)
		for _, verified := range all {
			if verified.Input == s.verification(commit) {
				return true
			}
		}
		return false
	})
}

func (s *Scope) verification(commit string) string {
	tree, err := s.x.Repo.Tree(s.x.ctx, commit)
	s.must(err)
	return text.Digest(tree, s.SuiteDigest())
}

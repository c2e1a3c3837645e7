package engine

import (
	"cmp"
	"context"
	"io"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/redact"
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
		req.BeforeSigning = func(program string) {
			x.show(req.Step, journal.Info, "signing with "+program+", which may ask for a passphrase or a touch of the key")
		}
		req.Parts = slices.Clone(req.Parts)
		for i := range req.Parts {
			req.Parts[i].Message = x.Masker.String(req.Parts[i].Message)
		}
		made, err := x.Local.Commit(x.ctx, req)
		x.warn(req.Step, made.Warnings)
		if err != nil && x.ctx.Err() == nil && x.standingOf(err).State == journal.Failed {
			s.await(func() (bool, suspension) { return false, suspension{reason: refused, message: fault.Explain(err)} })
		}
		s.must(err)
		return made
	})
}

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

// LatestDelivery is Delivery for use inside a step. While a resumed run passes its stored
// steps again, it is ahead of what the workflow knows.
func (s *Scope) LatestDelivery() journal.Delivery { return s.delivery() }

// Deliver records what has become of the run's work.
func (s *Scope) Deliver(d journal.Delivery) {
	s.note("deliver", "", func(p *pending) { p.with = append(p.with, d) })
}

// Origin returns the project without the run's work: its base, with whatever of
// others' has been merged in. It is not a step, so it serves only to show diffs.
func (s *Scope) Origin() string { return cmp.Or(s.delivery().Origin, s.Base()) }

// Secrets returns the likely credentials in what the commits of span add and say and,
// if then is set, in what that commit's files change in the span's tip.
func (s *Scope) Secrets(span git.Span, then string) []toolchain.Secret {
	x := s.x
	return step(s, journal.Step{Key: s.stepKey("secrets"), Input: span.Tip + then, Kind: journal.GitStep}, func(*pending) []toolchain.Secret {
		tree, err := x.Repo.Tree(x.ctx, cmp.Or(then, span.Tip))
		s.must(err)
		span.Tip, err = x.Repo.Extend(x.ctx, span.Tip, tree, "What is coming")
		s.must(err)
		found, err := SecretsAdded(x.ctx, x.Repo, span, x.Masker)
		s.must(err)
		return found
	})
}

// SecretsAdded returns the likely credentials in what the commits of span add and say.
func SecretsAdded(ctx context.Context, repo *git.Repo, span git.Span, masker *redact.Masker) ([]toolchain.Secret, error) {
	patch, w := io.Pipe()
	defer patch.Close() //nolint:errcheck // always nil
	go func() { w.CloseWithError(repo.Patches(ctx, w, span)) }()
	found, err := toolchain.Secrets(patch, masker.Finds)
	if err != nil {
		return nil, err
	}
	for i := range found {
		found[i].Path = toolchain.WithoutSecrets(masker.String(found[i].Path))
	}
	said, err := secretsSaid(ctx, repo, span, masker)
	return append(found, said...), err
}

// MaskSubjects returns commits without the likely credentials in their subjects.
func MaskSubjects(commits []git.Entry, masker *redact.Masker) []git.Entry {
	commits = slices.Clone(commits)
	for i := range commits {
		commits[i].Subject = toolchain.WithoutSecrets(masker.String(commits[i].Subject))
	}
	return commits
}

// MaskSubjects is the function of that name, for a step that stores commits.
func (s *Scope) MaskSubjects(commits []git.Entry, err error) ([]git.Entry, error) {
	return MaskSubjects(commits, s.x.Masker), err
}

// SecretsInMessages returns the likely credentials in what the commits of span say.
func (s *Scope) SecretsInMessages(span git.Span) []toolchain.Secret {
	id := journal.Step{Key: s.stepKey("secrets-in-messages"), Input: span.Tip, Kind: journal.GitStep}
	return step(s, id, func(*pending) []toolchain.Secret {
		found, err := secretsSaid(s.x.ctx, s.x.Repo, span, s.x.Masker)
		s.must(err)
		return found
	})
}

func secretsSaid(ctx context.Context, repo *git.Repo, span git.Span, masker *redact.Masker) (found []toolchain.Secret, err error) {
	messages, err := repo.Messages(ctx, span)
	for _, message := range messages {
		found = append(found, toolchain.SecretsInMessage(git.Short(message.Commit), message.Text, masker.Finds)...)
	}
	return found, err
}

// Private returns the patterns of the user's files that are copied into workspaces.
func (s *Scope) Private() []string { return s.x.Config.Copy }

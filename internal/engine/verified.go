package engine

import (
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
)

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
	// A record without the word "fresh" is of checks that may only have been remembered.
	return text.Digest("fresh", tree, s.SuiteDigest())
}

package engine

import (
	"context"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
)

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

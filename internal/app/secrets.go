package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/redact"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/turn"
	"github.com/tewake/tewake/internal/workspace"
)

// learnSecrets masks the credentials that a configuration names, and those in the files
// of its copy list.
func (a *App) learnSecrets(ctx context.Context, cfg config.Config) error {
	maskOwn(a.masker, cfg)
	copies, err := workspace.Copies(a.repo, cfg.Copy)
	if err != nil {
		return err
	}
	return turn.LearnSecrets(ctx, a.repo, "HEAD", a.masker, copies)
}

// learnTakenIn masks the credentials in the uncommitted files of a run's base.
func (a *App) learnTakenIn(ctx context.Context, from git.Position, base string) error {
	start, err := a.usersCommit(ctx, from, base)
	if err != nil || start == base {
		return err
	}
	kept, err := a.repo.Resolve(ctx, base) // git may have dropped that of an old run
	if err != nil || kept == "" {
		return err
	}
	return turn.LearnTakenIn(ctx, a.repo, a.masker, start, base)
}

// maskOwn adds the credentials that a configuration names.
func maskOwn(masker *redact.Masker, cfg config.Config) {
	for _, name := range tokenVariables(cfg) {
		masker.Add(os.Getenv(name))
	}
	for _, own := range cfg.Agents {
		masker.Add(redact.InEnv(own.Env.Expand(os.Environ()))...)
	}
}

// Masker returns what hides a run's credentials in text that does not come from
// the journal.
func (a *App) Masker(ref string) (*redact.Masker, error) {
	r, err := a.find(ref)
	if err != nil {
		return nil, err
	}
	return a.maskerOf(r)
}

// maskerOf returns a masker even with an error.
func (a *App) maskerOf(r *journal.Run) (*redact.Masker, error) {
	p, err := readPins(r)
	if err != nil {
		return a.masker, err
	}
	ctx := context.Background()
	return a.masker, errors.Join(a.learnSecrets(ctx, p.settings.Config), a.learnTakenIn(ctx, p.request.From, r.Base))
}

// privateAmong returns those of the user's uncommitted files that no commit may have,
// even under --dirty, and that workspaces get no copy of.
func (j *Job) privateAmong(ctx context.Context, uncommitted []string) ([]string, error) {
	a := j.app
	envFiles := slices.DeleteFunc(slices.Clone(uncommitted), func(name string) bool { return !toolchain.MayBeEnvFile(name) })
	if err := turn.LearnSecrets(ctx, a.repo, "HEAD", a.masker, envFiles); err != nil {
		return nil, err
	}
	named := slices.DeleteFunc(slices.Clone(uncommitted), func(name string) bool { return !toolchain.NamedPrivate(name) })
	untracked, err := a.repo.Untracked(ctx, named)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(named, func(name string) bool {
		content, err := fs.ReadFile(os.DirFS(a.repo.Root), name)
		isUntracked := slices.Contains(untracked, name)
		if err != nil || isUntracked && j.copied(name) { // one that was deleted cannot be read
			return true
		}
		holdsKey := isUntracked && toolchain.HoldsSecret(string(content))
		return !toolchain.IsEnvFile(name) && !holdsKey && !a.masker.Finds(string(content))
	}), nil
}

// warnOfPrivate tells the user of the private files that a snapshot has left out.
func (a *App) warnOfPrivate(snap workspace.Snapshot) {
	if len(snap.Private) > 0 {
		warning := "these private files of a workspace enter no commit: " + text.Some(snap.Private)
		a.Progress(journal.Event{At: time.Now(), Level: journal.Warn, Text: warning})
	}
}

package app

import (
	"context"
	"slices"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/engine"
)

// suite returns how the last of commits is checked. The earlier ones are its past.
func (a *App) suite(ctx context.Context, cfg config.Config, commits ...string) (check.Suite, error) {
	project := engine.Project{Repo: a.repo, Config: cfg}
	j, err := a.stored()
	if j != nil {
		project.TestCommand, err = j.TestCommand()
	}
	if err != nil {
		return check.Suite{}, err
	}
	return project.Suite(ctx, commits...)
}

func (a *App) suiteAtHead(ctx context.Context, cfg config.Config) (check.Suite, error) {
	at, err := a.repo.Position(ctx)
	if err != nil {
		return check.Suite{}, err
	}
	return a.suite(ctx, cfg, at.Commit)
}

// checkingCommands holds the commands that run the project's checks.
var checkingCommands = []string{runCommand, verifyCommand, syncCommand, shipCommand, teamCommand}

// requirePrograms returns an error if the job will run checks on this machine and a
// program that they need is missing.
func (j *Job) requirePrograms(ctx context.Context) error {
	checks := slices.ContainsFunc(j.commands, func(command string) bool { return slices.Contains(checkingCommands, command) })
	if !checks || j.cast.cfg.Fleet != (config.Fleet{}) {
		return nil
	}
	suite, err := j.suite(ctx)
	if err != nil {
		return err
	}
	return engine.RequirePrograms(suite, j.app.toolLookup(ctx))
}

// suite returns how the job's commit is checked. It detects that once for each commit.
func (j *Job) suite(ctx context.Context) (check.Suite, error) {
	if j.detected != nil && j.detected.commit == j.commit {
		return j.detected.suite, nil
	}
	base := j.commit
	if j.run != nil {
		base = j.run.Base
	}
	suite, err := j.app.suite(ctx, j.cast.cfg, base, j.commit)
	if err == nil {
		j.detected = &detectedSuite{j.commit, suite}
	}
	return suite, err
}

type detectedSuite struct {
	commit string
	suite  check.Suite
}

package app

import (
	"context"
	"slices"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/engine"
)

// project returns what decides how the repository is checked under cfg.
func (a *App) project(ctx context.Context, cfg config.Config) (engine.Project, error) {
	project := engine.Project{Repo: a.repo, Config: cfg, Installed: a.toolLookup(ctx)}
	j, err := a.stored()
	if j != nil {
		project.TestCommand, err = j.TestCommand()
	}
	return project, err
}

// suite returns how the last of commits is checked. The earlier ones are its past.
func (a *App) suite(ctx context.Context, cfg config.Config, commits ...string) (check.Suite, error) {
	project, err := a.project(ctx, cfg)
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
	project, err := j.app.project(ctx, j.cast.cfg)
	if err != nil {
		return err
	}
	suite, err := project.Suite(ctx, j.base(), j.commit)
	if err != nil {
		return err
	}
	return project.RequirePrograms(suite)
}

// base returns the commit that the job's run started from, or will.
func (j *Job) base() string {
	if j.run != nil {
		return j.run.Base
	}
	return j.commit
}

package engine

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/turn"
)

// Project is all that decides how a commit is checked, besides its own files.
type Project struct {
	Repo   *git.Repo
	Config config.Config
	// TestCommand is the user's answer to the question no_checks, if there is one.
	// It holds where no checks are configured and no test command is detected.
	TestCommand string
}

// Suite returns how the last of commits is prepared and checked: as configured,
// or else as detected. The earlier commits are its past, oldest first. A check
// found in one of them stays as it was there, so that a change can add a check
// but not take one away. Nothing is run.
func (p Project) Suite(ctx context.Context, commits ...string) (check.Suite, error) {
	cfg := p.Config
	given := toolchain.Given{
		Suite: cfg.Suite(), HasSetup: cfg.Setup != nil, HasChecks: cfg.Checks != nil, HasFormat: cfg.Format != nil, TestCommand: p.TestCommand,
	}
	commits = slices.Compact(slices.DeleteFunc(slices.Clone(commits), func(commit string) bool { return commit == "" }))
	if given.HasChecks && given.HasSetup && given.HasFormat {
		commits = nil
	} else if given.HasChecks {
		commits = commits[max(0, len(commits)-1):]
	}
	var trees []fs.FS
	for _, commit := range commits {
		files, err := p.Repo.Files(ctx, commit)
		if err != nil {
			return check.Suite{}, err
		}
		trees = append(trees, files)
	}
	// Detection takes a file that it could not read for a missing one.
	return toolchain.Detect(given, trees...), ctx.Err()
}

// RequirePrograms returns an error that names the programs which suite needs and
// this machine lacks, if there are any.
func RequirePrograms(suite check.Suite, installed func(program string) bool) error {
	missing := slices.DeleteFunc(slices.Clone(suite.Needs), installed)
	if len(missing) == 0 {
		return nil
	}
	return fault.New("the project's checks need what is not on PATH: %s", strings.Join(missing, ", ")).
		Remedy("Install it, or give other commands under `setup` and `checks` in %s. `tewake doctor` shows the commands.", config.FileName)
}

// SuiteDigest identifies the base's checks and set-up as they are configured
// now. It is not a step, so it may differ when a run is resumed.
func (s *Scope) SuiteDigest() string {
	suite, err := s.x.suite(s.x.ctx, "", s.Base())
	s.must(err)
	parts := slices.Concat(suite.Setup, s.x.Config.Copy)
	for _, spec := range suite.Checks {
		parts = append(parts, spec.Name, spec.Dir, spec.Run)
		if spec.Report != "" {
			parts = append(parts, spec.Report)
		}
	}
	// A wider sandbox may be what a check needed.
	sandbox := s.x.Config.Sandbox
	parts = slices.Concat(parts, sandbox.Write, sandbox.Read, sandbox.Env)
	if sandbox.Off {
		parts = append(parts, "sandbox: off")
	}
	return text.Digest(parts...)
}

func (x *execution) project() Project {
	x.mu.Lock()
	defer x.mu.Unlock()
	return Project{Repo: x.Repo, Config: x.Config, TestCommand: x.tests.command}
}

// suiteKey is all that a suite depends on and that can change during an execution.
type suiteKey struct{ since, commit, testCommand string }

func (x *execution) suite(ctx context.Context, since, commit string) (check.Suite, error) {
	project := x.project()
	key := suiteKey{since, commit, project.TestCommand}
	if known, ok := x.suites.Load(key); ok {
		return known.(check.Suite), nil
	}
	suite, err := project.Suite(ctx, x.Run.Base, since, commit)
	if err == nil {
		x.suites.Store(key, suite)
	}
	return suite, err
}

func (x *execution) preparation(suite check.Suite) turn.Preparation {
	return turn.Preparation{Setup: suite.Setup, Copy: x.Config.Copy, TakenIn: x.TakenIn, Timeout: time.Duration(x.Config.Timeouts.Check)}
}

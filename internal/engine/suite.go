package engine

import (
	"context"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/turn"
)

// Suite returns how the last of commits is prepared and checked: as configured,
// or else as detected. The earlier commits are its past, oldest first. A check
// found in one of them stays as it was there, so that a change can add a check
// but not take one away. Nothing is run.
func Suite(ctx context.Context, repo *git.Repo, cfg config.Config, installed func(string) bool, commits ...string) (check.Suite, error) {
	suite, hasSetup, hasChecks := cfg.Suite()
	if hasSetup && hasChecks {
		return suite, nil
	}
	commits = slices.Compact(slices.DeleteFunc(slices.Clone(commits), func(commit string) bool { return commit == "" }))
	if hasChecks {
		commits = commits[max(0, len(commits)-1):]
	} else if len(commits) == 0 {
		suite.Checks = []check.Spec{{Name: "test"}, {Name: "lint"}} // unconfigured
	}
	for _, commit := range commits {
		files, err := repo.Files(ctx, commit)
		if err != nil {
			return suite, err
		}
		found := toolchain.Detect(files, installed)
		if !hasSetup {
			suite.Setup = found.Setup
		}
		if !hasChecks {
			suite.Checks = toolchain.Extend(suite.Checks, found.Checks, files)
		}
	}
	// Detection takes a file that it could not read for a missing one.
	return suite, ctx.Err()
}

// SuiteDigest identifies the base's checks and set-up as they are configured
// now. It is not a step, so it may differ when a run is resumed.
func (s *Scope) SuiteDigest() string {
	suite, err := s.x.suite(s.x.ctx, "", s.Base())
	s.must(err)
	parts := slices.Concat(suite.Setup, s.x.Config.Copy)
	for _, spec := range suite.Checks {
		parts = append(parts, spec.Name, spec.Dir, spec.Run)
	}
	return text.Digest(parts...)
}

func (x *execution) suite(ctx context.Context, since, commit string) (check.Suite, error) {
	if known, ok := x.suites.Load(since + commit); ok {
		return known.(check.Suite), nil
	}
	suite, err := Suite(ctx, x.Repo, x.Config, x.Installed, x.Run.Base, since, commit)
	if err == nil {
		x.suites.Store(since+commit, suite)
	}
	return suite, err
}

func (x *execution) preparation(suite check.Suite) turn.Preparation {
	return turn.Preparation{Setup: suite.Setup, Copy: x.Config.Copy, Timeout: time.Duration(x.Config.Timeouts.Check)}
}

package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/turn"
)

// failEmptied fails those checks of report that had tests before the change and
// have none after it. Their commands succeed, but only because nothing is left to fail.
func (x *execution) failEmptied(ctx context.Context, req turn.CheckRequest, report check.Report) error {
	if req.Since == req.Commit {
		return nil
	}
	for i, result := range report {
		j := slices.IndexFunc(req.Checks, func(spec check.Spec) bool { return spec.Name == result.Name })
		if j < 0 || result.State == check.Failed || check.IsLinter(result.Name) {
			continue
		}
		// A check loses its command with its whole folder. One project of several may go that way.
		if result.Command == "" && (check.Suite{Checks: req.Checks}).HasTests() {
			continue
		}
		emptied, err := x.emptied(ctx, req, req.Checks[j], result)
		if err != nil {
			return err
		}
		if emptied {
			report[i].State = check.Failed
			report[i].Remembered = false
			report[i].Reason = "it had tests before the change, and now runs none"
		}
	}
	return nil
}

func (x *execution) emptied(ctx context.Context, req turn.CheckRequest, spec check.Spec, now check.Result) (bool, error) {
	if now.Tests != nil && !now.RanNoTest() {
		return false, nil
	}
	hadFiles, err := x.hasTestFiles(ctx, req.Since, spec.Dir)
	if err != nil {
		return false, err
	}
	if !now.RanNoTest() {
		// The command does not say what it ran, so the files must.
		if !hadFiles {
			return false, nil
		}
		hasFiles, err := x.hasTestFiles(ctx, req.Commit, spec.Dir)
		return !hasFiles, err
	}

	suite, err := x.suite(ctx, "", req.Since)
	if err != nil {
		return false, err
	}
	suite.Checks = slices.DeleteFunc(slices.Clone(suite.Checks), func(earlier check.Spec) bool { return earlier.Name != spec.Name || earlier.Run == "" })
	if len(suite.Checks) == 0 {
		return false, nil
	}
	res, err := x.Executor.Check(ctx, x.checkRequest(req.Step+".before", req.Since, suite))
	if err != nil {
		return false, err
	}
	before := res.Report[len(res.Report)-1] // a failed set-up comes first
	if before.State == check.Failed {
		return hadFiles || before.Tests != nil && before.Tests.Passed > 0, nil
	}
	return !before.RanNoTest(), nil
}

// hasTestFiles reports whether a commit has a file in dir that is named like a test.
func (x *execution) hasTestFiles(ctx context.Context, commit, dir string) (bool, error) {
	layout, err := x.Repo.Layout(ctx, commit)
	isTest := func(file string) bool {
		return (dir == "" || strings.HasPrefix(file, dir+"/")) && toolchain.IsTestFile(file)
	}
	return len(layout.Files(isTest)) > 0, err
}

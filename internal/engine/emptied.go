package engine

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/text"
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
	if now.NamedPasses()+len(now.FailedTests()) > 0 {
		return false, nil
	}
	hadFiles, err := x.hasTestFiles(ctx, req.Since, spec)
	if err != nil {
		return false, err
	}
	if now.Tests == nil && !now.RanNoTest() {
		// The command does not say what it ran, so the files must.
		if !hadFiles {
			return false, nil
		}
		hasFiles, err := x.hasTestFiles(ctx, req.Commit, spec)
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
	switch {
	case before.NamedPasses() > 0:
		return true, nil
	case !now.RanNoTest(): // it has tolerated tests, or files that declare none
		return false, nil
	case before.State == check.Failed:
		return hadFiles, nil
	}
	return !before.RanNoTest(), nil
}

// hasTestFiles reports whether a commit has a file in the check's folder that is
// named like a test. A script that only runs the tests does not count.
func (x *execution) hasTestFiles(ctx context.Context, commit string, spec check.Spec) (bool, error) {
	isTest := func(file string) bool {
		inFolder := spec.Dir == "" || strings.HasPrefix(file, spec.Dir+"/")
		if !inFolder || !toolchain.IsTestFile(file) {
			return false
		}
		name := path.Base(file)
		isRunner := path.Ext(name) == ".sh" && (name == "test.sh" || strings.HasPrefix(name, "run") || text.Mentions(spec.Run, name))
		return !isRunner
	}
	layout, err := x.Repo.Layout(ctx, commit)
	return len(layout.Files(isTest)) > 0, err
}

package turn

import (
	"context"
	"slices"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/testrun"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
)

// passesInARow is how often a check must pass when it has failed before and the
// change may be to blame. A bug that shows in half of all runs then gets through
// one time in eight, at each gate.
const passesInARow = 3

// confirm runs a check again, alone, for as long as its runs leave a doubt, and
// remembers how it ended.
func (c *checking) confirm(ctx context.Context, job *checkJob) error {
	// A bug that comes and goes is not mended by one pass on the next attempt's files.
	unsteadyKey := text.Digest("unsteady", c.Run, job.spec.Dir, job.spec.Run)
	unsteady, err := c.Verdicts.Recall(unsteadyKey)
	if err != nil {
		return err
	}
	runs := []check.Result{job.result}
	blame := blame{
		isChange: c.req.Since != c.req.Commit,
		doubted:  job.earlier == check.Failed || unsteady.State != "",
		excused:  job.earlier == check.Flaky,
	}
	if job.result.State == check.Failed && !c.req.Retry {
		return c.remember(job)
	}
	for {
		if blame.reach == nil && slices.ContainsFunc(runs, failed) {
			if err := c.examineChange(ctx, &blame); err != nil {
				return err
			}
		}
		result, decided := blame.decide(runs)
		if decided {
			job.result = result
			break
		}
		result, ran, err := c.runAlone(ctx, job, len(runs)+1)
		if err != nil || !ran {
			return err
		}
		runs = append(runs, result)
	}
	if err := dropRepeatedOutput(runs, job.result); err != nil {
		return err
	}
	// One more pass does not undo the failure that a change's files have shown.
	if job.earlier == check.Flaky && job.result.State == check.Passed && blame.isChange && !c.req.Fresh {
		job.result.State = check.Flaky
	}
	if failed(job.result) && !steady(runs) {
		if err := c.Verdicts.Remember(journal.Verdict{Fingerprint: unsteadyKey, State: check.Flaky}); err != nil {
			return err
		}
	}
	return c.remember(job)
}

// examineChange fills in what b needs to judge a failure.
func (c *checking) examineChange(ctx context.Context, b *blame) error {
	changes, err := c.Repo.Changes(ctx, c.req.Since, c.req.Commit)
	if err != nil {
		return err
	}
	files, err := c.Repo.Files(ctx, c.req.Commit)
	if err != nil {
		return err
	}
	changed := git.Paths(changes)
	b.isChange = len(changed) > 0
	b.changesTests = slices.ContainsFunc(changed, toolchain.IsTestFile)
	b.reach = func(test check.Test) testrun.Reach { return testrun.ReachOf(files, test, changed) }
	return nil
}

// blame decides whether a check that does not always pass is held against a change.
type blame struct {
	// isChange is false where the commit is compared with itself, as the base is.
	isChange bool
	// doubted says that the check has failed before, on these files or now and then.
	doubted bool
	// excused says that one failure on these files has been put down to chance already.
	excused bool

	// These two are needed only once a run has failed.
	changesTests bool
	reach        func(check.Test) testrun.Reach
}

func failed(run check.Result) bool { return run.State == check.Failed }

// decide returns the result of a check from its runs so far, or false if it must
// run once more.
func (b blame) decide(runs []check.Result) (check.Result, bool) {
	failures := check.Report(runs).Failures()
	if len(failures) == 0 {
		enough := !b.doubted || !b.isChange || len(runs) >= passesInARow
		return runs[0], enough
	}
	result := failures[0]
	if len(runs) == 1 {
		return result, false
	}
	if steady(runs) {
		return result, true
	}

	// From here on, whatever failed has also passed.
	unrelated := true // the change cannot have caused any of the failures
	located := true   // the file of each test that failed is known
	for _, failure := range failures {
		unrelated = unrelated && failure.Explained()
		located = located && len(failure.FailedTests()) > 0
		for _, test := range failure.FailedTests() {
			reach := b.reach(test)
			if reach == testrun.Evident {
				failure.Reason = test.Name + " fails in some runs and passes in others, and the change adds or reaches it"
				return failure, true
			}
			unrelated = unrelated && reach == testrun.Unrelated
			located = located && test.Path != ""
		}
	}
	switch {
	case unrelated || !b.isChange:
	case b.excused, b.changesTests && !located, failed(runs[len(runs)-1]):
		result.Reason = "it fails in some runs and passes in others, and the change may be the cause"
		return result, true
	case len(runs) <= passesInARow:
		return result, false
	}
	result.State = check.Flaky
	if len(result.Tolerated) > 0 {
		result.State = check.Tolerated
	}
	return result, true
}

// steady reports whether every run has failed, and not each because of other tests.
func steady(runs []check.Result) bool {
	if len(check.Report(runs).Failures()) < len(runs) {
		return false
	}
	seen := map[string]bool{}
	for _, run := range runs {
		if !run.Explained() {
			return true
		}
		for _, name := range run.FailedNames() {
			if seen[name] {
				return true
			}
			seen[name] = true
		}
	}
	return false
}

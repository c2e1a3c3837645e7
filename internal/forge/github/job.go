package github

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/tewake/tewake/internal/forge"
)

// actionsID is the ID of a check run of GitHub Actions: its own number, which is
// also the job's, and its workflow run's.
const actionsID = "job-%d-%d"

func (c *client) Jobs(ctx context.Context, commit string) ([]forge.Job, error) {
	jobs, err := c.jobs(ctx, commit)
	return jobs, c.explain(ctx, "read the CI results of "+commit, err)
}

// jobs never reads check suites: GitHub queues one for every installed app, even
// for apps that will never run.
func (c *client) jobs(ctx context.Context, commit string) ([]forge.Job, error) {
	// Workflow runs come first. Read second, one could have finished with jobs that
	// the list of check runs did not have yet.
	runs, err := all(func(page gh.ListOptions) ([]*gh.WorkflowRun, *gh.Response, error) {
		list, resp, err := c.api.Actions.ListRepositoryWorkflowRuns(ctx, c.owner, c.name,
			&gh.ListWorkflowRunsOptions{HeadSHA: commit, ExcludePullRequests: true, ListOptions: page})
		return list.GetWorkflowRuns(), resp, err
	})
	if err != nil && !is(err, http.StatusNotFound) { // a server may have no Actions
		return nil, err
	}
	checks, err := all(func(page gh.ListOptions) ([]*gh.CheckRun, *gh.Response, error) {
		list, resp, err := c.api.Checks.ListCheckRunsForRef(ctx, c.owner, c.name, commit,
			&gh.ListCheckRunsOptions{Filter: new("latest"), ListOptions: page})
		return list.GetCheckRuns(), resp, err
	})
	if is(err, http.StatusUnprocessableEntity) { // the commit has not arrived, from a fork perhaps
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	statuses, err := all(func(page gh.ListOptions) ([]*gh.RepoStatus, *gh.Response, error) {
		combined, resp, err := c.api.Repositories.GetCombinedStatus(ctx, c.owner, c.name, commit, &page)
		return combined.GetStatuses(), resp, err
	})
	if err != nil {
		return nil, err
	}
	jobs := checkJobs(runs, checks)
	for _, s := range statuses {
		jobs = append(jobs, forge.Job{
			ID: fmt.Sprintf("status-%d", s.GetID()), Name: s.GetContext(), State: stateOf(s.GetState()),
			URL: s.GetTargetURL(), Summary: s.GetDescription(),
		})
	}
	return jobs, nil
}

// checkJobs returns a commit's check runs, and each workflow run that has more to
// say than its check runs do.
func checkJobs(runs []*gh.WorkflowRun, checks []*gh.CheckRun) []forge.Job {
	bySuite := map[int64]*gh.WorkflowRun{}
	for _, run := range runs {
		bySuite[run.GetCheckSuiteID()] = run
	}
	stale := superseded(runs)

	var jobs []forge.Job
	shown := map[*gh.WorkflowRun]map[forge.JobState]bool{}
	for _, check := range checks {
		job := forge.Job{
			ID: fmt.Sprintf("check-%d", check.GetID()), Name: check.GetName(), URL: check.GetHTMLURL(),
			State:   progress(check.GetStatus(), check.GetConclusion()),
			Summary: strings.TrimSpace(check.GetOutput().GetTitle() + "\n" + check.GetOutput().GetSummary() + "\n" + check.GetOutput().GetText()),
		}
		if run := bySuite[check.GetCheckSuite().GetID()]; run != nil {
			if stale[run] {
				continue
			}
			job.ID = fmt.Sprintf(actionsID, check.GetID(), run.GetID())
			if shown[run] == nil {
				shown[run] = map[forge.JobState]bool{}
			}
			shown[run][job.State] = true
		}
		jobs = append(jobs, job)
	}
	for _, run := range runs {
		job := runJob(run)
		if !stale[run] && job.State != forge.Passed && !shown[run][job.State] && !shown[run][forge.Pending] {
			jobs = append(jobs, job)
		}
	}
	return jobs
}

// superseded returns the runs whose workflow has run again for the same event, as
// when a draft is marked ready. The earlier run has often been cancelled.
func superseded(runs []*gh.WorkflowRun) map[*gh.WorkflowRun]bool {
	type trigger struct {
		workflow int64
		event    string
	}
	newest := map[trigger]int64{}
	for _, run := range runs {
		t := trigger{run.GetWorkflowID(), run.GetEvent()}
		newest[t] = max(newest[t], run.GetID())
	}
	stale := map[*gh.WorkflowRun]bool{}
	for _, run := range runs {
		stale[run] = run.GetID() < newest[trigger{run.GetWorkflowID(), run.GetEvent()}]
	}
	return stale
}

// runJob stands in for jobs that have no check run: they are queued, wait for
// other jobs or for approval, or could not start.
func runJob(run *gh.WorkflowRun) forge.Job {
	job := forge.Job{
		ID: fmt.Sprintf("run-%d-%d", run.GetID(), run.GetRunAttempt()), Name: run.GetName(), URL: run.GetHTMLURL(),
		State: progress(run.GetStatus(), run.GetConclusion()),
	}
	switch {
	case run.GetConclusion() == "action_required":
		job.State, job.Summary = forge.Pending, "The workflow waits for a maintainer's approval."
	case job.State == forge.Failed:
		job.Summary = fmt.Sprintf("The workflow %s ended in %s, though none of its jobs failed.", run.GetPath(), run.GetConclusion())
	}
	return job
}

func progress(status, conclusion string) forge.JobState {
	if status != "completed" {
		return forge.Pending
	}
	return stateOf(conclusion)
}

// stateOf reads a conclusion, or a commit status's state. What it does not know
// has not passed.
func stateOf(word string) forge.JobState {
	switch word {
	case "success", "neutral", "skipped":
		return forge.Passed
	case "pending":
		return forge.Pending
	}
	return forge.Failed
}

// actionsJob returns the numbers in an actionsID.
func actionsJob(job forge.Job) (id, run int64, ok bool) {
	_, err := fmt.Sscanf(job.ID, actionsID, &id, &run)
	return id, run, err == nil
}

func (c *client) Log(ctx context.Context, job forge.Job, w io.Writer) error {
	id, _, ok := actionsJob(job)
	if !ok {
		return nil
	}
	err := c.rest.Download(ctx, c.api.BaseURL()+c.path("actions/jobs/%d/logs", id), w)
	return c.explain(ctx, "read the log of "+job.Name, err)
}

func (c *client) Rerun(ctx context.Context, failed []forge.Job) ([]forge.Job, error) {
	var restarted []forge.Job
	accepted := map[int64]bool{} // by workflow run, of those asked for
	for _, job := range failed {
		_, run, ok := actionsJob(job)
		if !ok {
			continue
		}
		if _, asked := accepted[run]; !asked {
			_, err := c.api.Actions.RerunFailedJobsByID(ctx, c.owner, c.name, run)
			// The run may be going on or too old, or the token may only read.
			if err != nil && !is(err, http.StatusForbidden, http.StatusNotFound, http.StatusConflict, http.StatusUnprocessableEntity) {
				return restarted, c.explain(ctx, "run "+job.Name+" again", err)
			}
			accepted[run] = err == nil
		}
		if accepted[run] {
			restarted = append(restarted, job)
		}
	}
	return restarted, nil
}

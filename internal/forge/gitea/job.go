package gitea

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/forge/rest"
)

// statusID is a job's ID: the number of its commit status, which Gitea counts for
// each commit, and the commit.
const statusID = "status-%d-%s"

type combinedStatus struct {
	Statuses []struct {
		ID                           int64
		Status, Context, Description string
		Target                       string `json:"target_url"`
	}
}

// Jobs reads only commit statuses. Gitea Actions posts one for each job as soon as
// it is queued.
func (c *client) Jobs(ctx context.Context, commit string) ([]forge.Job, error) {
	var jobs []forge.Job
	err := pages(ctx, c, c.path("commits/%s/status", url.PathEscape(commit)), func(page combinedStatus) (int, bool) {
		for _, s := range page.Statuses {
			jobs = append(jobs, forge.Job{
				ID: fmt.Sprintf(statusID, s.ID, commit), Name: s.Context, State: stateOf(s.Status),
				URL: c.absolute(s.Target), Summary: s.Description,
			})
		}
		return len(page.Statuses), true
	})
	if rest.Is(err, http.StatusNotFound) { // the commit has not arrived, from a fork perhaps
		return nil, nil
	}
	if err != nil {
		return nil, c.rest.Explain(ctx, "read the CI results of "+commit, err)
	}
	return jobs, nil
}

func stateOf(status string) forge.JobState {
	switch status {
	case "success", "skipped", "warning":
		return forge.Passed
	case "pending":
		return forge.Pending
	}
	return forge.Failed
}

// absolute completes a status's target, which is a path for Gitea Actions.
func (c *client) absolute(target string) string {
	u, err := c.site.Parse(target)
	if target == "" || err != nil {
		return ""
	}
	return u.String()
}

func (c *client) Log(ctx context.Context, job forge.Job, w io.Writer) error {
	return c.rest.Explain(ctx, "read the log of "+job.Name, c.log(ctx, job, w))
}

func (c *client) log(ctx context.Context, job forge.Job, w io.Writer) error {
	found, err := c.actionsJob(ctx, job)
	if err != nil {
		return err
	}
	if found.ID != 0 {
		return c.rest.Download(ctx, c.api+c.path("actions/jobs/%d/logs", found.ID), w)
	}
	address := job.URL
	if jobPage.MatchString(address) {
		address += "/logs" // the page's own download, which is open if the repository is public
	}
	if target, err := url.Parse(address); err == nil {
		return c.rest.DownloadText(ctx, target, w)
	}
	return nil
}

package gitea

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/forge/rest"
)

// jobPage matches the end of the address of a job's page, and within it the run's.
// Whether its numbers are IDs depends on Gitea's version, so they are not read.
var jobPage = regexp.MustCompile(`(/actions/runs/\d+)/jobs/\d+$`)

// actionsItem is a workflow run or one of its jobs.
type actionsItem struct {
	ID   int64
	Run  int64  `json:"run_id"` // of a job
	Page string `json:"html_url"`
}

type actionsList struct {
	Runs []actionsItem `json:"workflow_runs"`
	Jobs []actionsItem
}

// actionsJob returns the job of Gitea Actions that posted a status. It returns the
// zero item if there is none, or if the server does not list workflow runs: Gitea 1.25
// does that only for the repository's owner.
func (c *client) actionsJob(ctx context.Context, job forge.Job) (actionsItem, error) {
	var number int64
	var commit string
	page := jobPage.FindStringSubmatch(job.URL)
	if _, err := fmt.Sscanf(job.ID, statusID, &number, &commit); err != nil || page == nil || !strings.HasPrefix(job.URL, c.site.String()) {
		return actionsItem{}, nil
	}
	run, err := c.byPage(ctx, c.path("actions/runs?head_sha=%s", url.QueryEscape(commit)), page[1])
	if err != nil || run.ID == 0 {
		return actionsItem{}, err
	}
	return c.byPage(ctx, c.path("actions/runs/%d/jobs", run.ID), page[0])
}

// byPage returns the item of a list whose page's address has the given end.
func (c *client) byPage(ctx context.Context, path, end string) (found actionsItem, err error) {
	err = pages(ctx, c, path, func(list actionsList) (int, bool) {
		items := append(list.Runs, list.Jobs...)
		for _, item := range items {
			if strings.HasSuffix(item.Page, end) {
				found = item
			}
		}
		return len(items), found.ID == 0
	})
	if rest.Is(err, http.StatusNotFound, http.StatusForbidden) {
		return actionsItem{}, nil
	}
	return found, err
}

func (c *client) Rerun(ctx context.Context, failed []forge.Job) ([]forge.Job, error) {
	var restarted []forge.Job
	accepted := map[int64]bool{} // by workflow run, of those asked for
	for _, job := range failed {
		found, err := c.actionsJob(ctx, job)
		if _, asked := accepted[found.Run]; found.Run != 0 && !asked {
			accepted[found.Run], err = c.rerun(ctx, found.Run)
		}
		if err != nil {
			return restarted, c.rest.Explain(ctx, "run "+job.Name+" again", err)
		}
		if accepted[found.Run] {
			restarted = append(restarted, job)
		}
	}
	return restarted, nil
}

// rerun reports whether Gitea starts a run's failed jobs again. It does not before
// version 1.26, nor while the run goes on, nor for a token that may only read.
func (c *client) rerun(ctx context.Context, run int64) (bool, error) {
	_, err := c.do(ctx, http.MethodPost, c.path("actions/runs/%d/rerun-failed-jobs", run), nil, nil)
	if rest.Is(err, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusBadRequest,
		http.StatusConflict, http.StatusUnprocessableEntity, http.StatusForbidden) {
		return false, nil
	}
	return err == nil, err
}

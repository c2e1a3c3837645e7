package github

import (
	"fmt"
	"slices"
	"testing"

	gh "github.com/google/go-github/v93/github"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/forge/forgetest"
)

func TestContract(t *testing.T) { forgetest.GitHubContract(t, New, nil) }

func TestEndpoints(t *testing.T) {
	repo := forge.Repo{Owner: "acme", Name: "app"}
	for site, want := range map[string][2]string{
		"https://github.com":             {"https://api.github.com/", "https://api.github.com/graphql"},
		"http://www.GitHub.com/":         {"https://api.github.com/", "https://api.github.com/graphql"},
		"https://acme.ghe.com":           {"https://api.acme.ghe.com/", "https://api.acme.ghe.com/graphql"},
		"https://api.example.com:8443":   {"https://api.example.com:8443/api/v3/", "https://api.example.com:8443/api/graphql"},
		"https://github.com.example.com": {"https://github.com.example.com/api/v3/", "https://github.com.example.com/api/graphql"},
	} {
		f, err := New(forge.Options{URL: site, Token: "token", Repo: repo, Head: repo})
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]string{f.(*client).api.BaseURL(), f.(*client).graphQL}; got != want {
			t.Errorf("%s: got %q, want %q", site, got, want)
		}
	}
}

func TestCheckJobs(t *testing.T) {
	status := func(conclusion string) *string {
		if conclusion == "" {
			return new("in_progress")
		}
		return new("completed")
	}
	// A run's check suite has the run's number.
	run := func(id, workflow int64, event, conclusion string) *gh.WorkflowRun {
		return &gh.WorkflowRun{ID: &id, CheckSuiteID: &id, WorkflowID: &workflow, Event: &event, Status: status(conclusion), Conclusion: &conclusion}
	}
	check := func(id, suite int64, conclusion string) *gh.CheckRun {
		return &gh.CheckRun{ID: &id, Name: new("test"), CheckSuite: &gh.CheckSuite{ID: &suite}, Status: status(conclusion), Conclusion: &conclusion}
	}
	type runs = []*gh.WorkflowRun
	type checks = []*gh.CheckRun
	for _, c := range []struct {
		name   string
		runs   runs
		checks checks
		want   []string
	}{
		{"conclusions of another app", nil,
			checks{check(1, 9, "skipped"), check(2, 9, "neutral"), check(3, 9, "cancelled"), check(4, 9, "timed_out"), check(5, 9, "action_required")},
			[]string{"check-1 passed", "check-2 passed", "check-3 failed", "check-4 failed", "check-5 failed"}},
		{"a later run replaces a cancelled one", runs{run(2, 1, "pull_request", "success"), run(1, 1, "pull_request", "cancelled")},
			checks{check(10, 1, "cancelled"), check(20, 2, "success")}, []string{"job-20-2 passed"}},
		{"a queued run replaces a green one", runs{run(2, 1, "pull_request", ""), run(1, 1, "pull_request", "success")},
			checks{check(10, 1, "success")}, []string{"run-2-0 pending"}},
		{"another event or workflow replaces nothing", runs{run(1, 1, "push", "failure"), run(2, 1, "pull_request", "success"), run(3, 2, "push", "success")},
			checks{check(10, 1, "failure"), check(20, 2, "success"), check(30, 3, "success")},
			[]string{"job-10-1 failed", "job-20-2 passed", "job-30-3 passed"}},
		{"a rerun has no check run yet", runs{run(1, 1, "push", "")}, checks{check(10, 1, "failure")}, []string{"job-10-1 failed", "run-1-0 pending"}},
		{"a rerun began between the reads", runs{run(1, 1, "push", "failure")}, checks{check(11, 1, "")}, []string{"job-11-1 pending"}},
		{"a fork's run waits for approval", runs{run(1, 1, "pull_request", "action_required")}, nil, []string{"run-1-0 pending"}},
		{"a broken workflow file", runs{run(1, 1, "push", "startup_failure")}, nil, []string{"run-1-0 failed"}},
		{"a skipped workflow", runs{run(1, 1, "push", "skipped")}, nil, nil},
	} {
		var got []string
		for _, job := range checkJobs(c.runs, c.checks) {
			got = append(got, fmt.Sprint(job.ID, " ", job.State))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

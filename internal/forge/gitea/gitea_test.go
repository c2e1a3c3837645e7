package gitea

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/forge"
)

// These tests use stubs for what the pinned Gitea cannot be made to do. The
// contract runs on the real one, in e2e/forge.

const repoPath = "/git/api/v1/repos/acme/app/"

// stub returns an adapter for a Gitea that is served below /git, and that address.
func stub(t *testing.T, mux *http.ServeMux) (forge.Forge, string) {
	t.Helper()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	repo := forge.Repo{Owner: "acme", Name: "app"}
	f, err := New(forge.Options{URL: server.URL + "/git", Token: "token", Repo: repo, Head: repo})
	if err != nil {
		t.Fatal(err)
	}
	return f, server.URL + "/git"
}

func answer(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, body) }
}

func TestBare(t *testing.T) {
	for title, want := range map[string]string{
		"WIP: Add": "Add", "[wip] WIP:Add": "Add", "Wipe the cache": "Wipe the cache", "Keep WIP: here": "Keep WIP: here", "手分け": "手分け",
	} {
		if got := bare(title); got != want {
			t.Errorf("bare(%q) = %q, want %q", title, got, want)
		}
	}
}

// TestRerun follows the routes in the source of Gitea 1.26.
func TestRerun(t *testing.T) {
	var reruns atomic.Int64
	mux := http.NewServeMux()
	mux.Handle("GET "+repoPath+"commits/abc/status", answer(`{"statuses": [
		{"id": 1, "status": "failure", "context": "a", "target_url": "/git/acme/app/actions/runs/7/jobs/70"},
		{"id": 2, "status": "failure", "context": "b", "target_url": "/git/acme/app/actions/runs/7/jobs/71"},
		{"id": 3, "status": "error", "context": "c", "target_url": "https://ci.example.com/actions/runs/7/jobs/71"}]}`))
	mux.Handle("GET "+repoPath+"actions/runs", answer(`{"workflow_runs": [{"id": 7, "html_url": "/actions/runs/7"}]}`))
	mux.Handle("GET "+repoPath+"actions/runs/7/jobs", answer(`{"jobs": [
		{"id": 70, "run_id": 7, "html_url": "/actions/runs/7/jobs/70"}, {"id": 71, "run_id": 7, "html_url": "/actions/runs/7/jobs/71"}]}`))
	mux.HandleFunc("POST "+repoPath+"actions/runs/7/rerun-failed-jobs", func(http.ResponseWriter, *http.Request) { reruns.Add(1) })
	f, site := stub(t, mux)

	jobs, err := f.Jobs(t.Context(), "abc")
	if err != nil || len(jobs) != 3 || jobs[0].URL != site+"/acme/app/actions/runs/7/jobs/70" {
		t.Fatalf("Jobs = %+v, %v", jobs, err)
	}
	got, err := f.Rerun(t.Context(), jobs)
	if err != nil || !slices.Equal(got, jobs[:2]) || reruns.Load() != 1 {
		t.Errorf("Rerun = %+v, %v, with %d requests", got, err, reruns.Load())
	}
}

func TestConflictMustLast(t *testing.T) {
	pauses := rereads
	rereads = make([]time.Duration, len(pauses))
	t.Cleanup(func() { rereads = pauses })

	var reads, unmergeable atomic.Int64
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+repoPath+"pulls/1", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"state": "open", "mergeable": %t, "merge_base": "a", "base": {"sha": "b"}, "head": {"sha": "c"}}`,
			reads.Add(1) > unmergeable.Load())
	})
	f, _ := stub(t, mux)
	for _, c := range []struct {
		unmergeable, reads int64
		conflicts          bool
	}{{2, 3, false}, {99, 5, true}, {99, 1, true}, {0, 1, false}} {
		reads.Store(0)
		unmergeable.Store(c.unmergeable)
		if p, err := f.Pull(t.Context(), 1); err != nil || p.Conflicts != c.conflicts || reads.Load() != c.reads {
			t.Errorf("%+v: got %t, %v, in %d reads", c, p.Conflicts, err, reads.Load())
		}
	}
}

func TestABranchThatWasOnlyJustPushed(t *testing.T) {
	var tries atomic.Int64
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+repoPath+"pulls", func(w http.ResponseWriter, r *http.Request) {
		if tries.Add(1) == 1 {
			http.NotFound(w, r)
			return
		}
		answer(`{"number": 1, "title": "Add"}`).ServeHTTP(w, r)
	})
	f, _ := stub(t, mux)
	if p, err := f.OpenPull(t.Context(), forge.NewPull{Title: "Add"}); err != nil || p.Number != 1 {
		t.Errorf("OpenPull = %+v, %v", p, err)
	}
}

func TestServerWithOtherDraftPrefixes(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("POST "+repoPath+"pulls", answer(`{"number": 1, "title": "WIP: Add"}`))
	mux.Handle("PATCH "+repoPath+"pulls/1", answer(`{"number": 1, "title": "Add"}`))
	mux.Handle(repoPath+"pulls/2", answer(`{"number": 2, "title": "Draft: Add", "draft": true}`))
	f, _ := stub(t, mux)
	if p, err := f.OpenPull(t.Context(), forge.NewPull{Title: "Add", Draft: true}); err != nil || p.Draft || p.Title != "Add" {
		t.Errorf("OpenPull = %+v, %v", p, err)
	}
	const want = `mark pull request #2 ready: the title "Draft: Add" still marks it as a draft`
	if err := f.MarkReady(t.Context(), forge.Pull{Number: 2}); err == nil || err.Error() != want {
		t.Errorf("MarkReady = %v, want %s", err, want)
	}
}

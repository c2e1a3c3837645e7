package forgetest

import (
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tewake/tewake/internal/forge"
)

// Result is how one CI job stands. The check runs of a commit are the jobs of one
// workflow run, which is named Workflow.
type Result struct {
	// Name may be empty. Then the job has no check run and shows only in the
	// workflow run: it is still queued, or could not start.
	Name  string
	State forge.JobState
	// Log is the job's log, or a commit status's description.
	Log string
	// Status makes it a commit status, which has no log and cannot be run again.
	Status bool
}

// Workflow is the name of the fake's one workflow.
const Workflow = "CI"

type ci struct {
	results func(commit string, attempt int) []Result
	reruns  map[string]int // by commit
	ids     map[resultKey]int64
	commits map[int64]string // by workflow run
	logs    map[int64]string // by check run
}

// resultKey tells what keeps its ID: a workflow run for good, a check run for an
// attempt, and a commit status until it changes.
type resultKey struct {
	commit, name string
	attempt      int
	status       forge.JobState
}

// SetCI has f say how the jobs of a commit stand; without it there is no CI. f is
// called, outside any lock, for each request about CI, and one Forge.Jobs makes three.
// attempt starts at 1 and grows with each rerun of that commit. As on GitHub, a rerun
// is refused unless a check run has failed and none is pending.
func (g *GitHub) SetCI(f func(commit string, attempt int) []Result) {
	g.locked(func() { g.ci.results = f })
}

// LogAuthorizations returns the Authorization headers that reached the storage of
// job logs, which listens on another port. A sound client sends none.
func (g *GitHub) LogAuthorizations() (headers []string) {
	g.locked(func() { headers = slices.Clone(g.leaked) })
	return headers
}

// results returns the commit statuses of a commit, or else its other results.
func (g *GitHub) results(commit string, statuses bool) (results []Result, attempt int) {
	var f func(string, int) []Result
	g.locked(func() { f, attempt = g.ci.results, g.ci.reruns[commit]+1 })
	if f == nil {
		return nil, attempt
	}
	return slices.DeleteFunc(slices.Clone(f(commit, attempt)), func(r Result) bool { return r.Status != statuses }), attempt
}

func (g *GitHub) idOf(key resultKey) int64 {
	if g.ci.ids[key] == 0 {
		g.ci.ids[key] = g.nextID()
	}
	return g.ci.ids[key]
}

// runID numbers both the workflow run of a commit and its check suite.
func (g *GitHub) runID(commit string) int64 {
	id := g.idOf(resultKey{commit: commit})
	g.ci.commits[id] = commit
	return id
}

func overall(results []Result) forge.JobState {
	for _, state := range []forge.JobState{forge.Pending, forge.Failed} {
		if slices.ContainsFunc(results, func(r Result) bool { return r.State == state }) {
			return state
		}
	}
	return forge.Passed
}

var stateWords = map[forge.JobState]string{forge.Pending: "pending", forge.Passed: "success", forge.Failed: "failure"}

func setProgress(o object, state forge.JobState) {
	o["status"], o["conclusion"] = "completed", stateWords[state]
	if state == forge.Pending {
		o["status"], o["conclusion"] = "queued", nil
	}
}

func (g *GitHub) listRuns(w http.ResponseWriter, r *http.Request) {
	commit := r.URL.Query().Get("head_sha")
	results, attempt := g.results(commit, false)
	g.mu.Lock()
	defer g.mu.Unlock()
	var items []object
	if len(results) > 0 {
		o := g.entity("run", g.runID(commit), "artifacts cancel check_suite html jobs logs rerun workflow")
		o["name"], o["display_title"], o["path"], o["event"] = Workflow, Workflow, ".github/workflows/ci.yml", "pull_request"
		o["head_sha"], o["run_attempt"], o["check_suite_id"] = commit, attempt, o["id"]
		fill(o, 1, "workflow_id run_number")
		fill(o, nil, "head_branch head_commit pull_requests")
		fill(o, longAgo, "created_at updated_at")
		fill(o, g.repoJSON(g.repos[Owner]), "repository head_repository")
		setProgress(o, overall(results))
		items = append(items, o)
	}
	sendRead(w, r, object{"total_count": len(items), "workflow_runs": page(w, r, items)})
}

func (g *GitHub) listCheckRuns(w http.ResponseWriter, r *http.Request) {
	commit := r.PathValue("commit")
	results, attempt := g.results(commit, false)
	g.mu.Lock()
	defer g.mu.Unlock()
	var items []object
	for _, result := range results {
		if result.Name == "" {
			continue
		}
		id := g.idOf(resultKey{commit: commit, name: result.Name, attempt: attempt})
		g.ci.logs[id] = result.Log
		o := g.entity("check", id, "details html")
		o["name"], o["head_sha"], o["pull_requests"] = result.Name, commit, []object{}
		o["check_suite"] = object{"id": g.runID(commit)}
		o["output"] = object{"title": nil, "summary": nil, "text": nil, "annotations_count": 0, "annotations_url": g.URL}
		fill(o, nil, "app external_id started_at completed_at")
		setProgress(o, result.State)
		items = append(items, o)
	}
	sendRead(w, r, object{"total_count": len(items), "check_runs": page(w, r, items)})
}

func (g *GitHub) getStatus(w http.ResponseWriter, r *http.Request) {
	commit := r.PathValue("commit")
	results, _ := g.results(commit, true)
	g.mu.Lock()
	defer g.mu.Unlock()
	var items []object
	for _, result := range results {
		o := g.entity("status", g.idOf(resultKey{commit: commit, name: result.Name, status: result.State}), "avatar target")
		o["context"], o["state"], o["description"] = result.Name, stateWords[result.State], result.Log
		fill(o, longAgo, "created_at updated_at")
		items = append(items, o)
	}
	state := overall(results)
	if len(results) == 0 {
		state = forge.Pending // as GitHub says even where there is no CI
	}
	sendRead(w, r, object{
		"state": stateWords[state], "sha": commit, "total_count": len(items), "statuses": page(w, r, items),
		"repository": g.repoJSON(g.repos[Owner]), "url": g.URL, "commit_url": g.URL,
	})
}

func (g *GitHub) rerun(w http.ResponseWriter, r *http.Request) {
	var commit string
	g.locked(func() { commit = g.ci.commits[pathID(r, "id")] })
	if commit == "" {
		notFound(w)
		return
	}
	if results, _ := g.results(commit, false); overall(results) != forge.Failed {
		fail(w, http.StatusForbidden, "This workflow run cannot be retried")
		return
	}
	g.locked(func() { g.ci.reruns[commit]++ })
	send(w, http.StatusCreated, object{})
}

func (g *GitHub) redirectLog(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.ci.logs[pathID(r, "id")] == "" {
		notFound(w)
		return
	}
	w.Header().Set("Location", g.storage.URL+"/"+r.PathValue("id"))
	w.WriteHeader(http.StatusFound)
}

func (g *GitHub) serveLog(w http.ResponseWriter, r *http.Request) {
	id, _ := strconv.ParseInt(strings.TrimPrefix(r.URL.Path, "/"), 10, 64)
	var log string
	g.locked(func() {
		g.leaked = append(g.leaked, r.Header.Values("Authorization")...)
		log = g.ci.logs[id]
	})
	_, _ = io.WriteString(w, log)
}

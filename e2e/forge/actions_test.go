//go:build e2e

package forge

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	server "github.com/tewake/tewake/e2e/gitea"
	"github.com/tewake/tewake/internal/forge"
)

const workflow = `name: CI
on: push
jobs:
  build:
    runs-on: test
    steps: [run: make]
  test:
    runs-on: test
    needs: build
    steps: [run: make test]
`

// testActions plays the runner of Gitea Actions, which runs nothing.
func testActions(t *testing.T, s *server.Server) {
	repo := s.NewRepo(t, "actions")
	head := commit(t, s, repo, "", ".gitea/workflows/ci.yml", workflow)
	f := connect(t, repo.Options())
	logOf := func(f forge.Forge, job forge.Job) string {
		var log strings.Builder
		must(t, f.Log(t.Context(), job, &log))
		return log.String()
	}
	if log := logOf(f, awaitJob(t, f, head, "CI / test (push)", forge.Pending)); log != "" {
		t.Errorf("a job that has not started has the log %q", log)
	}

	runner := register(t, s, repo)
	runner.finishNext("RESULT_SUCCESS", "it builds")
	runner.finishNext("RESULT_FAILURE", "2 tests fail")
	failed := awaitJob(t, f, head, "CI / test (push)", forge.Failed)
	if log := logOf(f, failed); !strings.HasSuffix(log, " 2 tests fail\n") || !strings.HasPrefix(failed.URL, s.URL+"/acme/actions/") {
		t.Errorf("%+v has the log %q", failed, log)
	}

	// The pinned Gitea opens its API for runs only to an owner, and has none for reruns.
	makePrivate(t, s, repo)
	options := repo.Options()
	options.Token = s.Admin.Token
	owner := connect(t, options)
	if owners, writers := logOf(owner, failed), logOf(f, failed); !strings.HasSuffix(owners, " 2 tests fail\n") || writers != "" {
		t.Errorf("in a private repository, an owner gets the log %q and a writer %q", owners, writers)
	}
	if restarted, err := owner.Rerun(t.Context(), []forge.Job{failed}); len(restarted) > 0 || err != nil {
		t.Errorf("Rerun = %+v, %v", restarted, err)
	}
}

type actionsRunner struct {
	t           *testing.T
	site        string
	UUID, Token string
}

func register(t *testing.T, s *server.Server, repo *server.Repo) *actionsRunner {
	var invitation struct{ Token string }
	s.Admin.Do(t, http.MethodPost, repo.Path("actions/runners/registration-token"), nil, &invitation)
	reply := struct{ Runner *actionsRunner }{&actionsRunner{t: t, site: s.URL}}
	reply.Runner.call("Register", server.Fields{"name": "test", "token": invitation.Token, "labels": []string{"test"}}, &reply)
	return reply.Runner
}

func (r *actionsRunner) finishNext(result, log string) {
	var reply struct{ Task struct{ ID string } }
	for deadline := time.Now().Add(time.Minute); reply.Task.ID == ""; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatal("Gitea hands out no job")
		}
		r.call("FetchTask", server.Fields{}, &reply)
	}
	id, now := reply.Task.ID, time.Now()
	r.call("UpdateLog", server.Fields{"taskId": id, "rows": []server.Fields{{"time": now, "content": log}}, "noMore": true}, new(any))
	r.call("UpdateTask", server.Fields{"state": server.Fields{"id": id, "result": result, "stoppedAt": now}}, new(any))
}

func (r *actionsRunner) call(method string, in server.Fields, out any) {
	r.t.Helper()
	body, err := json.Marshal(in)
	must(r.t, err)
	request, err := http.NewRequestWithContext(r.t.Context(), http.MethodPost, r.site+"/api/actions/runner.v1.RunnerService/"+method, bytes.NewReader(body))
	must(r.t, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "X-Runner-Uuid": {r.UUID}, "X-Runner-Token": {r.Token}}
	resp, err := http.DefaultClient.Do(request)
	must(r.t, err)
	defer func() { _ = resp.Body.Close() }()
	reply, err := io.ReadAll(resp.Body)
	if err != nil || resp.StatusCode != http.StatusOK {
		r.t.Fatalf("%s: %s: %s, %v", method, resp.Status, reply, err)
	}
	must(r.t, json.Unmarshal(reply, out))
}

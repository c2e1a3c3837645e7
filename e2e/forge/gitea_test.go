//go:build e2e

package forge

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	server "github.com/tewake/tewake/e2e/gitea"
	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/forge/forgetest"
	"github.com/tewake/tewake/internal/forge/gitea"
)

func TestGitea(t *testing.T) {
	s := server.Start(t)
	for name, test := range map[string]func(*testing.T, *server.Server){
		"contract": func(t *testing.T, s *server.Server) {
			forgetest.Contract(t, gitea.New, driver{s, s.NewRepo(t, "app")})
		},
		"rights":  testRights,
		"reviews": testManyReviews,
		"runner":  testRunner,
		"targets": testTargets,
		"actions": testActions,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, s)
		})
	}
}

// testRights asks as a writer, who may not look up rights, and as an administrator.
func testRights(t *testing.T, s *server.Server) {
	repo := s.NewRepo(t, "rights")
	check := func(asker *server.User, repo *server.Repo, want map[*server.User]string) {
		t.Helper()
		options := repo.Options()
		options.Token = asker.Token
		for u, want := range want {
			writes, err := connect(t, options).CanWrite(t.Context(), u.Login)
			got := fmt.Sprint(writes)
			if failure, ok := errors.AsType[*forge.Error](err); ok && !writes {
				got = string(failure.Kind)
			}
			if got != want {
				t.Errorf("%s asks about %s on %v: got %t, %v; want %s", asker.Login, u.Login, repo.Repo, writes, err, want)
			}
		}
	}
	type answers = map[*server.User]string
	addTeam := func(member *server.User, code string) {
		var team struct{ ID int }
		s.Admin.Do(t, http.MethodPost, "orgs/"+server.Org+"/teams", server.Fields{
			"name": member.Login, "permission": "read", "units_map": map[string]string{"repo.code": code, "repo.pulls": "read", "repo.issues": "read"},
		}, &team)
		s.Admin.Do(t, http.MethodPut, fmt.Sprintf("teams/%d/members/%s", team.ID, member.Login), nil, nil)
		s.Admin.Do(t, http.MethodPut, repo.Path("teams/%s", member.Login), nil, nil)
	}
	guest, developer, reader := s.NewUser(t, "guest"), s.NewUser(t, "developer"), s.NewUser(t, "reader")
	repo.Grant(t, guest, "read")
	addTeam(developer, "write")
	all := answers{s.Admin: "true", s.Maintainer: "true", developer: "true", guest: "false", reader: "false", s.Stranger: "false"}
	check(s.Me, repo, all)

	addTeam(reader, "read")
	check(s.Admin, repo, all)
	check(s.Me, repo, answers{s.Admin: "true", s.Maintainer: "refused", developer: "refused", reader: "refused", guest: "false"})
	check(developer, repo, answers{developer: "true", reader: "refused"})
	repo.Grant(t, s.Me, "admin")
	check(s.Me, repo, answers{s.Admin: "true", s.Maintainer: "true", developer: "refused", reader: "refused", guest: "false"})

	commit(t, s, repo, "", "file.txt", "text")
	personal := repo.Fork(t, developer)
	personal.Grant(t, s.Maintainer, "write")
	personal.Grant(t, guest, "read")
	check(s.Me, personal, answers{developer: "true", s.Maintainer: "true", guest: "false", s.Me: "false"})
}

// testManyReviews has another's pending review shorten the first page.
func testManyReviews(t *testing.T, s *server.Server) {
	repo := s.NewRepo(t, "reviews")
	commit(t, s, repo, "", "base.txt", "text\n")
	commit(t, s, repo, "topic", "file.txt", "text\n")
	f := connect(t, repo.Options())
	p, err := f.OpenPull(t.Context(), forge.NewPull{Branch: "topic", Base: "main", Title: "Title", Draft: true})
	must(t, err)
	repo.AddPendingReview(t, p.Number, s.Stranger, "file.txt", 1, "hidden")
	for i := 1; i <= 50; i++ {
		repo.AddReview(t, p.Number, s.Maintainer, fmt.Sprint(i))
	}
	comments, err := f.Comments(t.Context(), p.Number)
	must(t, err)
	if len(comments) != 50 || comments[49].Body != "50" {
		t.Fatalf("of 50 reviews, got %+v", comments)
	}

	must(t, f.Reply(t.Context(), p.Number, comments[0], "answer"))
	repo.SetBody(t, p.Number, "edited")
	if got := repo.Comments(t, p.Number); !slices.Equal(got, []server.Comment{{Author: "me", Body: "answer"}}) {
		t.Errorf("Gitea has the comments %+v", got)
	}
	if got := repo.Pulls(t); len(got) != 1 || got[0].Title != "WIP: Title" || !got[0].Draft || got[0].Body != "edited" || got[0].Head.SHA != p.Head {
		t.Errorf("Gitea has the pull requests %+v", got)
	}
}

func testRunner(t *testing.T, s *server.Server) {
	repo := s.NewRepo(t, "runner")
	gate := t.TempDir() + "/open"
	runner := repo.StartRunner(t, server.CI{
		Name:    "test",
		Command: `until [ -e "$GATE" ]; do sleep 0.05; done; if [ -e broken.txt ]; then cat broken.txt; exit 1; fi`,
		Env:     []string{"PATH=/usr/bin:/bin", "GATE=" + gate},
	})
	f := connect(t, repo.Options())
	good := commit(t, s, repo, "", "file.txt", "text")
	awaitJob(t, f, good, "test", forge.Pending)
	must(t, os.WriteFile(gate, nil, 0o600))
	awaitJob(t, f, good, "test", forge.Passed)

	bad := commit(t, s, repo, "topic", "broken.txt", "got 1\nwant 2")
	if job := awaitJob(t, f, bad, "test", forge.Failed); job.Summary != "got 1\nwant 2" {
		t.Errorf("got %+v", job)
	}
	want := []server.Run{
		{Branch: "main", Commit: good, State: forge.Passed},
		{Branch: "topic", Commit: bad, State: forge.Failed, Output: "got 1\nwant 2"},
	}
	if got := runner.Runs(); !slices.Equal(got, want) {
		t.Errorf("got the runs %+v, want %+v", got, want)
	}
}

// testTargets tries the target of a status as its log.
func testTargets(t *testing.T, s *server.Server) {
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("another port was asked for %s", r.URL)
	}))
	defer other.Close()
	repo := s.NewRepo(t, "targets")
	head := commit(t, s, repo, "", "log.txt", "the log")
	private := s.NewRepo(t, "private")
	commit(t, s, private, "", "secret.txt", "for writers only")
	makePrivate(t, s, private)

	f := connect(t, repo.Options())
	for target, want := range map[string]string{
		s.URL + "/acme/targets/raw/branch/main/log.txt":     "the log",
		s.URL + "/acme/targets":                             "",
		s.URL + "/api/v1/repos/acme/private/raw/secret.txt": "",
		s.URL + "/acme/targets/actions/runs/7/jobs/0":       "",
		other.URL + "/log.txt":                              "",
	} {
		repo.SetStatus(t, head, server.Status{Name: "test", State: forge.Failed, Target: target})
		var log strings.Builder
		if err := f.Log(t.Context(), awaitJob(t, f, head, "test", forge.Failed), &log); err != nil || log.String() != want {
			t.Errorf("%s: got %q, %v; want %q", target, &log, err, want)
		}
	}
}

func makePrivate(t *testing.T, s *server.Server, repo *server.Repo) {
	t.Helper()
	s.Admin.Do(t, http.MethodPatch, strings.TrimSuffix(repo.Path(""), "/"), server.Fields{"private": true}, nil)
}

// commit adds a file on main, or on a new branch from it.
func commit(t *testing.T, s *server.Server, repo *server.Repo, newBranch, file, text string) string {
	t.Helper()
	var reply struct{ Commit struct{ SHA string } }
	s.Admin.Do(t, http.MethodPost, repo.Path("contents/%s", file), server.Fields{"branch": "main", "new_branch": newBranch, "content": []byte(text)}, &reply)
	repo.AwaitContent(t)
	return reply.Commit.SHA
}

func awaitJob(t *testing.T, f forge.Forge, commit, name string, state forge.JobState) forge.Job {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		jobs, err := f.Jobs(t.Context(), commit)
		must(t, err)
		if i := slices.IndexFunc(jobs, func(j forge.Job) bool { return j.Name == name && j.State == state }); i >= 0 {
			return jobs[i]
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s is not %s: %+v", name, state, jobs)
		}
	}
}

func connect(t *testing.T, o forge.Options) forge.Forge {
	t.Helper()
	f, err := gitea.New(o)
	must(t, err)
	return f
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

package forgetest

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/forge"
)

// GitHubContract runs Contract on the fake, and tests what only GitHub has.
// observe may be nil.
func GitHubContract(t *testing.T, adapter Adapter, observe Observer) {
	t.Run("contract", func(t *testing.T) { Contract(t, adapter, newFakeDriver(t, observe)) })
	for name, test := range map[string]func(*suite, *GitHub){
		"actions":     (*suite).actions,
		"many-checks": (*suite).manyChecks,
		"conditional": (*suite).conditional,
		"faults":      (*suite).faults,
		"no-drafts":   (*suite).noDrafts,
		"threads":     (*suite).threads,
		"outsider":    (*suite).outsider,
	} {
		t.Run(name, func(t *testing.T) {
			d, h := newFakeDriver(t, observe), newHistory(t)
			s := &suite{T: t, d: d, adapter: adapter, branch: "topic", file: "file.txt"}
			s.head = h.commit(t, s.file, "text\n", h.root)
			h.push(t, d.Remote(), h.root+":refs/heads/main", s.head+":refs/heads/topic")
			s.f = s.connect(d.Options())
			test(s, d.g)
		})
	}
}

func (s *suite) actions(g *GitHub) {
	set := func(results ...Result) { g.SetCI(func(string, int) []Result { return results }) }
	rerun := func(jobs ...forge.Job) []forge.Job {
		restarted, err := s.f.Rerun(s.Context(), jobs)
		s.must(err)
		return restarted
	}
	type states = map[string]forge.JobState

	queued := Result{State: forge.Pending}
	set(queued)
	s.hasJobs(s.f, s.head, states{Workflow: forge.Pending})
	set(Result{Name: "build", State: forge.Passed}, queued)
	s.hasJobs(s.f, s.head, states{"build": forge.Passed, Workflow: forge.Pending})
	set(Result{State: forge.Failed})
	s.hasJobs(s.f, s.head, states{Workflow: forge.Failed})

	test := Result{Name: "test", State: forge.Failed, Log: "--- FAIL: TestSum\n"}
	set(test, Result{Name: "lint", State: forge.Pending})
	if got := rerun(s.hasJobs(s.f, s.head, states{"test": forge.Failed, "lint": forge.Pending})["test"]); len(got) > 0 {
		s.Errorf("restarted %+v while their workflow runs", got)
	}

	g.SetCI(func(_ string, attempt int) []Result {
		if attempt == 2 {
			return []Result{{Name: "test", State: forge.Passed}}
		}
		return []Result{test, {Name: "lint", State: forge.Failed}, {Name: "deploy", State: forge.Failed, Status: true}}
	})
	jobs := s.hasJobs(s.f, s.head, states{"test": forge.Failed, "lint": forge.Failed, "deploy": forge.Failed})
	for name, want := range map[string]string{"test": test.Log, "lint": "", "deploy": ""} {
		var log strings.Builder
		if err := s.f.Log(s.Context(), jobs[name], &log); err != nil || log.String() != want {
			s.Errorf("the log of %s is %q, %v; want %q", name, &log, err, want)
		}
	}
	if leaked := g.LogAuthorizations(); len(leaked) > 0 {
		s.Errorf("the storage of logs got %q", leaked)
	}

	g.RateLimit(time.Now().Add(time.Hour))
	_, err := s.f.Rerun(s.Context(), []forge.Job{jobs["test"]})
	s.fails(err, forge.Limit, "rate limit")
	g.RateLimit(time.Time{})

	before := len(g.Requests())
	got := rerun(jobs["test"], jobs["deploy"], jobs["lint"])
	if requests := g.Requests()[before:]; !slices.Equal(got, []forge.Job{jobs["test"], jobs["lint"]}) || len(requests) != 1 {
		s.Errorf("restarted %+v with %+v; want both check runs and one request", got, requests)
	}
	if again := s.hasJobs(s.f, s.head, states{"test": forge.Passed})["test"]; again.ID == jobs["test"].ID {
		s.Errorf("the new result kept the ID %s", again.ID)
	}
}

func (s *suite) manyChecks(g *GitHub) {
	var results []Result
	want := map[string]forge.JobState{}
	for name := "x"; len(results) < 101; name += "x" {
		results, want[name] = append(results, Result{Name: name, State: forge.Passed}), forge.Passed
	}
	g.SetCI(func(string, int) []Result { return results })
	s.hasJobs(s.f, s.head, want)
}

func (s *suite) conditional(g *GitHub) {
	p := s.open()
	g.AddComment(p.Number, Maintainer, "first")
	g.SetCI(func(string, int) []Result { return []Result{{Name: "test", State: forge.Pending}} })
	// poll returns how many of its reads had news.
	poll := func() (fresh int) {
		before := len(g.Requests())
		s.finds(s.f, g.Pulls()[0])
		s.hasJobs(s.f, s.head, map[string]forge.JobState{"test": forge.Pending})
		if got, want := s.read(s.f, p.Number), g.Comments(p.Number); !slices.Equal(got, want) {
			s.Errorf("comments:\n got %+v\nwant %+v", got, want)
		}
		for _, r := range g.Requests()[before:] {
			if r.Status != http.StatusNotModified {
				fresh++
			}
		}
		return fresh
	}
	poll()
	if fresh := poll(); fresh != 0 {
		s.Errorf("nothing changed, yet %d reads were not conditional", fresh)
	}
	g.AddComment(p.Number, Maintainer, "second")
	g.SetBody(p.Number, "edited")
	if fresh := poll(); fresh != 3 {
		s.Errorf("%d reads had news, want the comments, the pull request and its list", fresh)
	}
}

func (s *suite) faults(g *GitHub) {
	p := s.open()
	read := func() error {
		_, err := s.f.Pull(s.Context(), p.Number)
		return err
	}
	s.must(read()) // so that no fault can hide behind the cache

	g.SetExpired(true)
	s.fails(read(), forge.Auth, "Bad credentials")
	g.SetExpired(false)

	until := time.Now().Add(10 * time.Minute).Truncate(time.Second)
	g.RateLimit(until)
	if got := s.fails(read(), forge.Limit, "API rate limit exceeded"); !got.Equal(until) {
		s.Errorf("the primary limit ends at %v, want %v", got, until)
	}
	g.SecondaryRateLimit(until)
	// The same reply names the primary limit's reset, in an hour.
	if got := s.fails(read(), forge.Limit, "secondary"); got.Before(until) || got.After(until.Add(10*time.Minute)) {
		s.Errorf("the secondary limit ends at %v, want %v", got, until)
	}
	g.RateLimit(time.Time{})

	g.FailNext(1)
	s.fails(read(), forge.Transient, "502")
	s.must(read())

	s.fails(s.f.MarkReady(s.Context(), forge.Pull{ID: "none"}), forge.Refused, "Could not resolve")
}

func (s *suite) noDrafts(g *GitHub) {
	g.ForbidDrafts()
	request := s.newPull()
	request.Draft = true
	p, err := s.f.OpenPull(s.Context(), request)
	s.must(err)
	if p.Draft || !slices.Equal(g.Pulls(), []forge.Pull{p}) {
		s.Errorf("opened %+v, and the forge has %+v", p, g.Pulls())
	}
}

func (s *suite) threads(g *GitHub) {
	pull := s.open().Number
	g.AddLineComment(pull, Maintainer, s.file, 1, "first")
	g.AddLineComment(pull, Maintainer, s.file, 1, "second")
	s.must(s.f.Reply(s.Context(), pull, s.read(s.f, pull)[1], "in the thread"))
	s.must(s.f.Reply(s.Context(), pull, forge.Comment{Thread: "line-9999"}, "its thread is gone"))
	s.hasComments(pull, "maintainer file.txt:1 first", "maintainer file.txt:1 second",
		"me file.txt:1 in the thread", "me :0 its thread is gone")
}

// outsider is one who contributes from a fork.
func (s *suite) outsider(g *GitHub) {
	g.Revoke(Me)
	_, err := s.f.CanWrite(s.Context(), Maintainer)
	s.fails(err, forge.Refused, "Must have push access")
	if writes, err := s.f.CanWrite(s.Context(), Owner); !writes || err != nil {
		s.Errorf("CanWrite(the owner) = %t, %v", writes, err)
	}
}

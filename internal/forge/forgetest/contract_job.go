package forgetest

import (
	"fmt"
	"maps"
	"strings"

	"github.com/tewake/tewake/internal/forge"
)

// hasJobs checks the jobs of a commit, and returns them by name.
func (s *suite) hasJobs(f forge.Forge, commit string, want map[string]forge.JobState) map[string]forge.Job {
	s.Helper()
	jobs, err := f.Jobs(s.Context(), commit)
	s.must(err)
	byName, states := map[string]forge.Job{}, map[string]forge.JobState{}
	for _, job := range jobs {
		byName[job.Name], states[job.Name] = job, job.State
	}
	if len(jobs) != len(want) || !maps.Equal(states, want) {
		s.Fatalf("got the jobs %+v, want %v", jobs, want)
	}
	return byName
}

func (s *suite) jobs() {
	s.hasJobs(s.f, s.head, nil)
	s.d.SetStatus(s.T, s.head, "test", forge.Pending, "")
	s.hasJobs(s.f, s.head, map[string]forge.JobState{"test": forge.Pending})
	s.d.SetStatus(s.T, s.head, "test", forge.Passed, "")
	older := s.hasJobs(s.f, s.head, map[string]forge.JobState{"test": forge.Passed})["test"]

	next := s.history.commit(s.T, s.file, "changed\n", s.head)
	s.history.push(s.T, s.d.Remote(), next+":refs/heads/"+s.branch)
	s.hasJobs(s.f, next, nil)
	s.d.SetStatus(s.T, next, "lint", forge.Passed, "")
	s.d.SetStatus(s.T, next, "test", forge.Failed, "2 tests fail")
	failed := s.hasJobs(s.f, next, map[string]forge.JobState{"lint": forge.Passed, "test": forge.Failed})["test"]
	s.hasJobs(s.f, s.head, map[string]forge.JobState{"test": forge.Passed})
	if failed.Summary != "2 tests fail" || failed.ID == older.ID {
		s.Errorf("got %+v after %+v; want the description and another ID", failed, older)
	}

	var log strings.Builder
	s.must(s.f.Log(s.Context(), failed, &log))
	restarted, err := s.f.Rerun(s.Context(), []forge.Job{failed})
	s.must(err)
	if log.Len() > 0 || len(restarted) > 0 {
		s.Errorf("a plain status has the log %q and the reruns %+v", &log, restarted)
	}
}

func (s *suite) manyJobs() {
	want := map[string]forge.JobState{}
	for i := range 101 {
		name := fmt.Sprint("shard ", i)
		want[name] = forge.Passed
		s.d.SetStatus(s.T, s.head, name, forge.Passed, "")
	}
	s.hasJobs(s.f, s.head, want)
}

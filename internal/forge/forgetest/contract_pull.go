package forgetest

import (
	"fmt"
	"strings"

	"github.com/tewake/tewake/internal/forge"
)

// finds checks that f has want as the pull request of the test's branch.
func (s *suite) finds(f forge.Forge, want forge.Pull) {
	s.Helper()
	got, err := f.FindPull(s.Context(), s.branch)
	s.must(err)
	if got != want {
		s.Fatalf("FindPull:\n got %+v\nwant %+v", got, want)
	}
}

func (s *suite) draft() {
	s.finds(s.f, forge.Pull{})
	request := s.newPull()
	request.Draft = true
	p, err := s.f.OpenPull(s.Context(), request)
	s.must(err)
	want := forge.Pull{
		Number: p.Number, ID: p.ID, URL: p.URL, State: forge.Open, Draft: true,
		Title: request.Title, Body: request.Body, Base: "main", Head: s.head,
	}
	if p != want || !strings.HasSuffix(p.URL, fmt.Sprint("/", p.Number)) {
		s.Fatalf("OpenPull:\n got %+v\nwant %+v", p, want)
	}
	s.finds(s.f, want)

	_, err = s.f.OpenPull(s.Context(), request)
	s.fails(err, forge.Refused, "already exists")

	want.Title, want.Body = "Add three lines", ""
	s.must(s.f.EditPull(s.Context(), want))
	s.finds(s.f, want)

	// p is out of date from here on, as it is after a resume.
	want.Draft = false
	for range 2 {
		s.must(s.f.MarkReady(s.Context(), p))
		s.finds(s.f, want)
	}
	s.must(s.f.EditPull(s.Context(), p))
	want.Title, want.Body = p.Title, p.Body
	s.finds(s.f, want)

	_, err = s.f.Pull(s.Context(), 9999)
	s.fails(err, forge.Refused, "read pull request #9999: ")
}

func (s *suite) closed() {
	first := s.open()
	s.d.SetState(s.T, first.Number, forge.Closed)
	second := s.open()
	s.finds(s.f, second)

	s.d.SetState(s.T, second.Number, forge.Closed)
	second.State = forge.Closed
	s.finds(s.f, second)

	s.d.SetState(s.T, first.Number, forge.Open)
	s.finds(s.f, first)
}

func (s *suite) merged() {
	request := s.newPull()
	request.Base = "release"
	s.history.push(s.T, s.d.Remote(), s.history.root+":refs/heads/release")
	p, err := s.f.OpenPull(s.Context(), request)
	s.must(err)
	s.d.SetState(s.T, p.Number, forge.Merged)
	s.history.push(s.T, s.d.Remote(), ":refs/heads/"+s.branch)
	p.State = forge.Merged
	s.finds(s.f, p)
}

func (s *suite) conflict() {
	request := s.newPull()
	request.Base = "moving"
	s.history.push(s.T, s.d.Remote(), s.history.root+":refs/heads/moving")
	p, err := s.f.OpenPull(s.Context(), request)
	s.must(err)

	// Straight after a push, a forge may not know yet; that is no conflict.
	harmless := s.history.commit(s.T, "other.txt", "text\n", s.history.root)
	s.history.push(s.T, s.d.Remote(), harmless+":refs/heads/moving")
	for range 10 {
		if got, err := s.f.Pull(s.Context(), p.Number); err != nil || got != p {
			s.Fatalf("after a harmless push: got %+v, %v; want %+v", got, err, p)
		}
	}

	clashing := s.history.commit(s.T, s.file, "other lines\n", harmless)
	s.history.push(s.T, s.d.Remote(), clashing+":refs/heads/moving")
	s.finds(s.f, s.await(p.Number, func(p forge.Pull) bool { return p.Conflicts }))

	p.Head = s.history.commit(s.T, s.file, "both\n", s.head, clashing)
	s.history.push(s.T, s.d.Remote(), p.Head+":refs/heads/"+s.branch)
	s.await(p.Number, func(got forge.Pull) bool { return got == p })
}

// fork gives the repository and its fork a branch of the same name.
func (s *suite) fork() {
	options := s.d.Options()
	var remote string
	options.Head, remote = s.d.Fork(s.T)
	forked := s.connect(options)
	head := s.history.commit(s.T, s.file, "from the fork\n", s.head)
	s.history.push(s.T, remote, head+":refs/heads/"+s.branch)
	if jobs, err := forked.Jobs(s.Context(), head); err != nil || len(jobs) > 0 {
		s.Fatalf("jobs of a commit that only the fork has: %+v, %v", jobs, err)
	}

	own := s.open()
	s.finds(forked, forge.Pull{})
	theirs, err := forked.OpenPull(s.Context(), s.newPull())
	s.must(err)
	if theirs.Head != head {
		s.Fatalf("the fork's pull request is at %s, want %s", theirs.Head, head)
	}
	s.finds(forked, theirs)
	s.finds(s.f, own)

	s.d.SetStatus(s.T, head, "test", forge.Passed, "")
	s.hasJobs(forked, head, map[string]forge.JobState{"test": forge.Passed})
}

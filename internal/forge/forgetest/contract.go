package forgetest

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/forge"
)

// The accounts of a Driver, besides Me.
const (
	Maintainer = "maintainer" // can write
	Stranger   = "stranger"   // cannot
)

// Driver does to a repository what people and CI do. The repository starts empty,
// and its default branch is main. The methods must be safe for concurrent use.
type Driver interface {
	// Options are those of Me, who can write.
	Options() forge.Options
	// Remote is where git pushes to.
	Remote() string
	// AwaitContent waits until the forge has taken in the first push.
	AwaitContent(t *testing.T)
	// Fork returns a fork that belongs to Me, and its remote. It is called once.
	Fork(t *testing.T) (fork forge.Repo, remote string)

	SetState(t *testing.T, pull int, state forge.PullState)
	SetStatus(t *testing.T, commit, name string, state forge.JobState, description string)
	AddIssue(t *testing.T, title, body string) int
	AddComment(t *testing.T, number int, login, body string)
	AddReview(t *testing.T, pull int, login, body string)
	AddLineComment(t *testing.T, pull int, login, path string, line int, body string)
	// AddPendingReview has Me begin a review, with body as its text and on a line.
	AddPendingReview(t *testing.T, pull int, path string, line int, body string)
}

// Adapter is the New of an adapter.
type Adapter func(forge.Options) (forge.Forge, error)

// Contract tests that an adapter keeps the promises of forge.Forge on d's forge.
func Contract(t *testing.T, adapter Adapter, d Driver) {
	// Each test has the branch of its name, which adds the file NAME.txt to main.
	tests := map[string]func(*suite){
		"draft":     (*suite).draft,
		"closed":    (*suite).closed,
		"merged":    (*suite).merged,
		"conflict":  (*suite).conflict,
		"fork":      (*suite).fork,
		"jobs":      (*suite).jobs,
		"many-jobs": (*suite).manyJobs,
		"comments":  (*suite).comments,
		"paging":    (*suite).paging,
		"rights":    (*suite).rights,
		"issue":     (*suite).issue,
		"failures":  (*suite).failures,
		"lost":      (*suite).lostReply,
		"elsewhere": (*suite).elsewhere,
	}
	h := newHistory(t)
	// A push to a real forge is slow, so all branches go in one.
	refs := []string{h.root + ":refs/heads/main"}
	heads := map[string]string{}
	for name := range tests {
		heads[name] = h.commit(t, name+".txt", "one\ntwo\nthree\n", h.root)
		refs = append(refs, heads[name]+":refs/heads/"+branchOf(name))
	}
	h.push(t, d.Remote(), refs...)
	d.AwaitContent(t)

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := &suite{T: t, d: d, adapter: adapter, history: h, branch: branchOf(name), file: name + ".txt", head: heads[name]}
			s.f = s.connect(d.Options())
			test(s)
		})
	}
}

// branchOf returns a name that needs escaping in a URL.
func branchOf(test string) string { return "feat/c++/" + test }

// suite is one test of the contract.
type suite struct {
	*testing.T
	d       Driver
	adapter Adapter
	f       forge.Forge
	history *history

	branch, file, head string
}

func (s *suite) connect(o forge.Options) forge.Forge {
	s.Helper()
	f, err := s.adapter(o)
	s.must(err)
	return f
}

func (s *suite) newPull() forge.NewPull {
	return forge.NewPull{Branch: s.branch, Base: "main", Title: "Add a file", Body: "It has <three> lines & 行."}
}

func (s *suite) open() forge.Pull {
	s.Helper()
	p, err := s.f.OpenPull(s.Context(), s.newPull())
	s.must(err)
	return p
}

func (s *suite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// fails checks that err is of the kind and holds the words, and returns its Until.
func (s *suite) fails(err error, kind forge.ErrorKind, words string) time.Time {
	s.Helper()
	failure, ok := errors.AsType[*forge.Error](err)
	if !ok || failure.Kind != kind || !strings.Contains(failure.Message, words) {
		s.Fatalf("got %#v, want an error of kind %s with %q", err, kind, words)
	}
	return failure.Until
}

// await reads a pull request until it is as wanted: forges digest a push in the background.
func (s *suite) await(number int, wanted func(forge.Pull) bool) forge.Pull {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		p, err := s.f.Pull(s.Context(), number)
		s.must(err)
		if wanted(p) {
			return p
		}
		if time.Now().After(deadline) {
			s.Fatalf("the pull request stays at %+v", p)
		}
	}
}

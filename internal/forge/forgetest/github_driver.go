package forgetest

import (
	"slices"
	"sync"
	"testing"

	"github.com/tewake/tewake/internal/forge"
)

// fakeDriver is the Driver of the fake.
type fakeDriver struct {
	g      *GitHub
	remote string

	mu       sync.Mutex
	statuses map[string][]Result // by commit
}

func newFakeDriver(t *testing.T, observe Observer) *fakeDriver {
	d := &fakeDriver{remote: bareRepo(t), statuses: map[string][]Result{}}
	d.g = newGitHub(d.remote, observe)
	t.Cleanup(d.g.Close)
	d.g.Grant(Maintainer)
	d.g.SetCI(func(commit string, _ int) []Result {
		d.mu.Lock()
		defer d.mu.Unlock()
		return slices.Clone(d.statuses[commit])
	})
	return d
}

func (d *fakeDriver) Options() forge.Options { return d.g.Options() }

func (d *fakeDriver) Remote() string { return d.remote }

func (*fakeDriver) AwaitContent(*testing.T) {} // the fake reads the repository itself

func (d *fakeDriver) Fork(t *testing.T) (forge.Repo, string) {
	remote := bareRepo(t)
	d.g.AddFork(Me, remote)
	return forge.Repo{Owner: Me, Name: Name}, remote
}

func (d *fakeDriver) SetState(_ *testing.T, pull int, state forge.PullState) {
	d.g.SetState(pull, state)
}

func (d *fakeDriver) SetStatus(_ *testing.T, commit, name string, state forge.JobState, description string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	others := slices.DeleteFunc(d.statuses[commit], func(r Result) bool { return r.Name == name })
	d.statuses[commit] = append(others, Result{Name: name, State: state, Log: description, Status: true})
}

func (d *fakeDriver) AddIssue(_ *testing.T, title, body string) int { return d.g.AddIssue(title, body) }

func (d *fakeDriver) AddComment(_ *testing.T, number int, login, body string) {
	d.g.AddComment(number, login, body)
}

func (d *fakeDriver) AddReview(_ *testing.T, pull int, login, body string) {
	d.g.AddReview(pull, login, body)
}

func (d *fakeDriver) AddLineComment(_ *testing.T, pull int, login, path string, line int, body string) {
	d.g.AddLineComment(pull, login, path, line, body)
}

func (d *fakeDriver) AddPendingReview(_ *testing.T, pull int, path string, line int, body string) {
	d.g.AddPendingReview(pull, path, line, body)
}

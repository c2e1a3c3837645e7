//go:build e2e

package gitea

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/forge"
)

// Repo is a public repository.
type Repo struct {
	forge.Repo
	CloneURL string // without credentials

	server *Server
}

// NewRepo adds an empty repository to Org. Its default branch is main.
func (s *Server) NewRepo(t testing.TB, name string) *Repo {
	t.Helper()
	s.Admin.Do(t, http.MethodPost, "orgs/"+Org+"/repos", Fields{"name": name}, nil)
	r := s.repo(Org, name)
	r.Grant(t, s.Me, "write")
	r.Grant(t, s.Maintainer, "write")
	return r
}

func (s *Server) repo(owner, name string) *Repo {
	return &Repo{Repo: forge.Repo{Owner: owner, Name: name}, CloneURL: fmt.Sprintf("%s/%s/%s.git", s.URL, owner, name), server: s}
}

// AwaitContent waits until Gitea has taken in r's first push, which it does in the
// background. Until then it answers 404 to anything about pull requests.
func (r *Repo) AwaitContent(t testing.TB) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		var repo struct{ Empty bool }
		if r.server.Admin.Do(t, http.MethodGet, strings.TrimSuffix(r.Path(""), "/"), nil, &repo); !repo.Empty {
			return
		}
	}
	t.Fatalf("Gitea still takes %s for empty", r.Name)
}

// Fork forks r into u's account.
func (r *Repo) Fork(t testing.TB, u *User) *Repo {
	t.Helper()
	u.Do(t, http.MethodPost, r.Path("forks"), Fields{}, nil)
	return r.server.repo(u.Login, r.Name)
}

// Grant makes u a collaborator who may "read", "write" or "admin".
func (r *Repo) Grant(t testing.TB, u *User, permission string) {
	t.Helper()
	r.server.Admin.Do(t, http.MethodPut, r.Path("collaborators/%s", u.Login), Fields{"permission": permission}, nil)
}

// RemoteURL returns CloneURL with u's credentials in it.
func (r *Repo) RemoteURL(u *User) string {
	return fmt.Sprintf("%s/%s/%s.git", u.Credentials(), r.Owner, r.Name)
}

// Options returns what an adapter needs to work on r as Me.
func (r *Repo) Options() forge.Options {
	return forge.Options{URL: r.server.URL, Token: r.server.Me.Token, Repo: r.Repo, Head: r.Repo}
}

// Path returns a path in r, for User.Do.
func (r *Repo) Path(format string, args ...any) string {
	return fmt.Sprintf("repos/%s/%s/", r.Owner, r.Name) + fmt.Sprintf(format, args...)
}

// Status is a commit status.
type Status struct {
	Name        string
	State       forge.JobState
	Description string
	Target      string // a URL, or empty
}

// SetStatus posts a status on a commit.
func (r *Repo) SetStatus(t testing.TB, commit string, s Status) {
	t.Helper()
	must(t, r.setStatus(commit, s))
}

func (r *Repo) setStatus(commit string, s Status) error {
	state := map[forge.JobState]string{forge.Pending: "pending", forge.Passed: "success", forge.Failed: "failure"}[s.State]
	return r.server.Admin.request(http.MethodPost, r.Path("statuses/%s", commit),
		Fields{"context": s.Name, "state": state, "description": s.Description, "target_url": s.Target}, nil)
}

// list reads all pages of a list. path ends in ? or &.
func list[T any](r *Repo, path string) ([]T, error) {
	const size = 50
	var items []T
	for page := 1; ; page++ {
		var more []T
		err := r.server.Admin.request(http.MethodGet, fmt.Sprintf("%slimit=%d&page=%d", path, size, page), nil, &more)
		if items = append(items, more...); err != nil || len(more) < size {
			return items, err
		}
	}
}

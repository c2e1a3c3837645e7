//go:build e2e

package forge

import (
	"testing"

	server "github.com/tewake/tewake/e2e/gitea"
	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/forge/forgetest"
)

// driver is the forgetest.Driver of Gitea.
type driver struct {
	s    *server.Server
	repo *server.Repo
}

func (d driver) user(login string) *server.User {
	return map[string]*server.User{forgetest.Maintainer: d.s.Maintainer, forgetest.Stranger: d.s.Stranger}[login]
}

func (d driver) Options() forge.Options { return d.repo.Options() }

func (d driver) Remote() string { return d.repo.RemoteURL(d.s.Me) }

func (d driver) AwaitContent(t *testing.T) { d.repo.AwaitContent(t) }

func (d driver) Fork(t *testing.T) (forge.Repo, string) {
	fork := d.repo.Fork(t, d.s.Me)
	return fork.Repo, fork.RemoteURL(d.s.Me)
}

func (d driver) SetState(t *testing.T, pull int, state forge.PullState) {
	d.repo.SetState(t, pull, state)
}

func (d driver) SetStatus(t *testing.T, commit, name string, state forge.JobState, description string) {
	d.repo.SetStatus(t, commit, server.Status{Name: name, State: state, Description: description})
}

func (d driver) AddIssue(t *testing.T, title, body string) int {
	return d.repo.AddIssue(t, d.s.Stranger, title, body)
}

func (d driver) AddComment(t *testing.T, number int, login, body string) {
	d.repo.AddComment(t, number, d.user(login), body)
}

func (d driver) AddReview(t *testing.T, pull int, login, body string) {
	d.repo.AddReview(t, pull, d.user(login), body)
}

func (d driver) AddLineComment(t *testing.T, pull int, login, path string, line int, body string) {
	d.repo.AddLineComment(t, pull, d.user(login), path, line, body)
}

func (d driver) AddPendingReview(t *testing.T, pull int, path string, line int, body string) {
	d.repo.AddPendingReview(t, pull, d.s.Me, path, line, body)
}

package remote

import (
	"testing"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/git/gittest"
)

func TestTheBaseIsTheBranchThatTheRunBeganOn(t *testing.T) {
	heads := git.RemoteHeads{Default: "main", Branches: map[string]string{"main": "m", "develop": "d", "one": "x", "two": "x"}}
	for _, c := range []struct{ name, branch, commit, tracked, target, want string }{
		{"the same name", "develop", "ahead", "main", "", "develop"},
		{"the tracked branch", "topic", "ahead", "develop", "", "develop"},
		{"a branch that the remote lacks", "topic", "ahead", "gone", "", "main"},
		{"detached at a branch's head", "", "d", "", "", "develop"},
		{"detached at the head of two", "", "x", "", "", "main"},
		{"detached elsewhere", "", "old", "", "", "main"},
		{"shipping on that branch", "develop", "d", "develop", "develop", "main"},
	} {
		if got := baseFor(git.Position{Branch: c.branch, Commit: c.commit}, c.tracked, c.target, heads); got != c.want {
			t.Errorf("%s: the base is %s, want %s", c.name, got, c.want)
		}
	}
}

func TestOnlyWhatTheRemotesHaveCountsAsPublished(t *testing.T) {
	user, other := gittest.New(t), gittest.New(t)
	remotes := map[string]*gittest.Folder{}
	for _, name := range []string{"origin", "upstream", "private"} {
		remotes[name] = gittest.New(t, "--bare")
		user.Git("remote", "add", name, remotes[name].Dir)
	}
	user.Commit("Upstream has it", nil)
	user.Git("push", "--quiet", "upstream", "HEAD:refs/heads/main")
	user.Commit("On a branch that has moved", nil)
	user.Git("push", "--quiet", "origin", "HEAD:refs/heads/moved")
	other.Git("pull", "--quiet", remotes["origin"].Dir, "moved")
	other.Commit("Not fetched", nil)
	other.Git("push", "--quiet", remotes["origin"].Dir, "HEAD:moved")
	user.Commit("On a branch that was deleted", nil)
	user.Git("push", "--quiet", "origin", "HEAD:refs/heads/deleted")
	remotes["origin"].Git("update-ref", "-d", "refs/heads/deleted")
	tip := user.Commit("Only elsewhere", nil)
	user.Git("push", "--quiet", "private", "HEAD:refs/heads/main")
	user.Git("push", "--quiet", "origin", "HEAD:refs/tewake/fleet/call")

	r := &Remote{Repo: user.Open(), Push: git.Remote{Name: "origin"}, Base: git.Remote{Name: "upstream"}}
	got, err := r.Unpublished(t.Context(), []string{tip})
	if err != nil || len(got) != 2 || got[0].Subject != "Only elsewhere" || got[1].Subject != "On a branch that was deleted" {
		t.Errorf("got %v (%v)", got, err)
	}
}

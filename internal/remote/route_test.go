package remote

import (
	"testing"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/git/gittest"
)

func TestTheBaseIsTheBranchThatTheRunBeganOn(t *testing.T) {
	user, origin := gittest.New(t), gittest.New(t, "--bare")
	user.Git("remote", "add", "origin", origin.Dir)
	old, main := user.Commit("Old", nil), user.Commit("Main", nil)
	develop, shared, ahead := user.Commit("Develop", nil), user.Commit("Shared", nil), user.Commit("Ahead", nil)
	heads := git.RemoteHeads{Default: "main", Branches: map[string]string{"release": old, "main": main, "develop": develop, "one": shared, "two": shared}}
	user.Git("push", "--quiet", "origin", main+":refs/heads/main")
	for branch, tracked := range map[string]string{"develop": "main", "follower": "develop", "orphan": "gone"} {
		user.Git("config", "branch."+branch+".merge", "refs/heads/"+tracked)
	}
	r := &Remote{Repo: user.Open(), Run: "0001-run", Base: git.Remote{Name: "origin"}}
	for _, c := range []struct{ name, branch, commit, target, want string }{
		{"the same name", "develop", ahead, "", "develop"},
		{"the tracked branch", "follower", ahead, "", "develop"},
		{"a branch that the remote lacks", "orphan", ahead, "", "main"},
		{"detached at a branch's head", "", develop, "", "develop"},
		{"detached at the head of two", "", shared, "", "main"},
		{"detached elsewhere", "", ahead, "", "main"},
		{"at an old commit of the default branch, where another has stayed", "topic", old, "", "main"},
		{"shipping on the tracked branch", "follower", develop, "develop", "main"},
		{"shipping on that branch", "develop", develop, "develop", "main"},
	} {
		got, err := r.baseFor(t.Context(), git.Position{Branch: c.branch, Commit: c.commit}, c.target, heads)
		if err != nil || got != c.want {
			t.Errorf("%s: the base is %s (%v), want %s", c.name, got, err, c.want)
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

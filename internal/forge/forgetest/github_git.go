package forgetest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// repository is the fake's own or a fork of it. It does not change.
type repository struct {
	id         int64
	owner, dir string
}

// AddFork adds the fork owner/app, with the branches of another bare repository.
func (g *GitHub) AddFork(owner, bareRepo string) {
	g.locked(func() { g.repos[owner] = &repository{id: g.nextID(), owner: owner, dir: bareRepo} })
}

// tip returns the commit of a branch, or "" if there is no such branch.
func (r *repository) tip(branch string) string {
	commit, _ := r.git(r, "rev-parse", "--verify", "--quiet", "refs/heads/"+branch)
	return commit
}

// conflicts reports whether head, a commit of from, conflicts with a branch of r.
func (r *repository) conflicts(branch string, from *repository, head string) bool {
	tree, err := r.git(from, "merge-tree", "--write-tree", "--name-only", "refs/heads/"+branch, head)
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1 && tree != ""
}

// contains reports whether a branch of r already has head, a commit of from.
func (r *repository) contains(branch string, from *repository, head string) bool {
	_, err := r.git(from, "merge-base", "--is-ancestor", head, "refs/heads/"+branch)
	return err == nil
}

// git runs git in r, with the objects of other at hand too.
func (r *repository) git(other *repository, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"--git-dir", r.dir}, args...)...)
	cmd.Env = gitEnv()
	if other != r {
		cmd.Env = append(cmd.Env, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+filepath.Join(other.dir, "objects"))
	}
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}

// gitEnv keeps git from the settings of whoever runs the tests.
func gitEnv() []string {
	return []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_TERMINAL_PROMPT=0"}
}

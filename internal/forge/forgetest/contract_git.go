package forgetest

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

// history makes commits without a work tree, so tests can share it.
type history struct {
	dir  string
	root string // the first commit, which has no files
}

func newHistory(t *testing.T) *history {
	t.Helper()
	h := &history{dir: bareRepo(t)}
	h.root = runGit(t, h.dir, "", "commit-tree", "-m", "Begin", runGit(t, h.dir, "", "mktree"))
	return h
}

// commit returns a commit that has one file.
func (h *history) commit(t *testing.T, file, text string, parents ...string) string {
	t.Helper()
	blob := runGit(t, h.dir, text, "hash-object", "-w", "--stdin")
	args := []string{"commit-tree", "-m", "Write " + file, runGit(t, h.dir, fmt.Sprintf("100644 blob %s\t%s\n", blob, file), "mktree")}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return runGit(t, h.dir, "", args...)
}

func (h *history) push(t *testing.T, remote string, refspecs ...string) {
	t.Helper()
	runGit(t, h.dir, "", append([]string{"push", "--quiet", remote}, refspecs...)...)
}

func bareRepo(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	runGit(t, dir, "", "init", "--quiet", "--bare", "--initial-branch=main")
	return dir
}

func runGit(t *testing.T, dir, stdin string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = dir, gitEnv(), strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", args[0], err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

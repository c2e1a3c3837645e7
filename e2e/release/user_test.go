//go:build e2e

// Package release_test installs tewake in the two ways that the docs give, and
// uses it away from the checkout.
package release_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// checkout is the project's root.
var checkout, _ = filepath.Abs("../..")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run returns all that a program prints. It must succeed.
func run(t *testing.T, dir string, env []string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, env
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

func wantAll(t *testing.T, what, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", what, want, got)
		}
	}
}

// user is a new account, whose PATH has its own ~/.local/bin, git and the
// commonest programs: no Go and no agent.
type user struct {
	t            *testing.T
	home, prefix string
	env          []string
}

func newUser(t *testing.T) user {
	t.Helper()
	home, system := t.TempDir(), t.TempDir()
	for _, name := range strings.Fields("sh bash git awk basename cat cut dirname grep gzip head ls mkdir rm sed sort tail tar tr wc") {
		path, err := exec.LookPath(name)
		must(t, err)
		must(t, os.Symlink(path, filepath.Join(system, name)))
	}
	prefix := filepath.Join(home, ".local")
	return user{t, home, prefix, []string{
		"HOME=" + home, "PATH=" + filepath.Join(prefix, "bin") + ":" + system, "TMPDIR=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1",
	}}
}

// types runs a line in the user's shell.
func (u user) types(line string, args ...string) string {
	u.t.Helper()
	return run(u.t, u.home, u.env, append([]string{"bash", "-ec", line, "bash"}, args...)...)
}

func (u user) triesTheDemo(version string) {
	u.t.Helper()
	if got, want := u.types("tewake version"), "tewake version "+version+"\n"; got != want {
		u.t.Errorf("tewake version printed %q, want %q", got, want)
	}
	out := u.types("tewake demo")
	wantAll(u.t, "the demo", out, "scripted agent", "verified")
	_, project, _ := strings.Cut(out, "\n  cd ")
	wantAll(u.t, "the sample's status", u.types(`cd "$1"; tewake doctor --probe; tewake status last --json`, strings.TrimSpace(project)), `"state": "done"`)
}

//go:build e2e

// Package web_test drives the web view and the report in Chromium, with the real
// tewake binary and a scripted command agent.
package web_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/git/gittest"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "tewake-e2e-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a temporary folder
	binary = filepath.Join(dir, "tewake")
	if out, err := exec.Command("go", "build", "-o", binary, "github.com/tewake/tewake/cmd/tewake").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	m.Run()
}

func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

// project is a repository whose user has no agent but the scripted one.
type project struct {
	t         testing.TB
	dir, home string
}

func newProject(t testing.TB) project {
	repo, script := gittest.New(t), must(filepath.Abs("testdata/agent.sh"))(t)
	repo.Commit("Start", gittest.Files{"tewake.yaml": fmt.Sprintf("agent: scripted\nagents: {scripted: {command: [sh, %q]}}\nchecks: {test: 'true'}\n", script)})
	p := project{t, repo.Dir, t.TempDir()}
	for _, name := range []string{"sh", "git", "cat", "cut", "grep", "head", "mkdir", "sleep", "tee", "tr"} {
		if err := os.Symlink(must(exec.LookPath(name))(t), filepath.Join(p.home, name)); err != nil {
			t.Fatal(err)
		}
	}
	// The agent notes there what it has said before.
	own := filepath.Join(p.home, ".config/tewake/tewake.yaml")
	if err := errors.Join(os.MkdirAll(filepath.Dir(own), 0o777), os.WriteFile(own, []byte("sandbox: {write: [~/records]}\n"), 0o666)); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p project) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Env = p.dir, []string{"HOME=" + p.home, "PATH=" + p.home, "TMPDIR=" + p.home, "GIT_CONFIG_NOSYSTEM=1"}
	return cmd
}

// exits runs a command that must end with that code, and returns its standard output.
func (p project) exits(code int, args ...string) []byte {
	p.t.Helper()
	cmd := p.command(args...)
	cmd.Stderr = p.t.Output()
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != code {
		p.t.Fatalf("%q: %v, want exit %d\n%s", args, err, code, out)
	}
	return out
}

// release lets the implementer of a task finish.
func (p project) release(task string) {
	if err := os.WriteFile(filepath.Join(p.home, "go."+task), nil, 0o666); err != nil {
		p.t.Fatal(err)
	}
}

// ui starts the view, and returns its address and a function that ends it and
// tells its processor time.
func (p project) ui() (url string, stop func() time.Duration) {
	cmd := p.command("ui", "--json")
	cmd.Stderr = p.t.Output()
	out := must(cmd.StdoutPipe())(p.t)
	if err := cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	stop = func() time.Duration {
		if cmd.ProcessState == nil {
			_ = cmd.Process.Signal(os.Interrupt) // Wait tells
			if err := cmd.Wait(); err != nil {
				p.t.Errorf("tewake ui: %v", err)
			}
		}
		return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	p.t.Cleanup(func() { stop() })
	var address struct{ URL string }
	if err := json.NewDecoder(out).Decode(&address); err != nil {
		p.t.Fatal(err)
	}
	return address.URL, stop
}

//go:build e2e

// Package run_test takes whole runs through the real tewake binary and real
// agent CLIs. The model behind them is scripted.
package run_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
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

// project is a user's repository, in a rig.
type project struct {
	t   *testing.T
	rig *rig.Rig
	dir string
}

func newProject(t *testing.T, r *rig.Rig, files string) project {
	t.Helper()
	p := project{t, r, filepath.Join(r.Home, "my プロジェクト")}
	if err := txtar.Write(txtar.Parse([]byte(files)), p.dir); err != nil {
		t.Fatal(err)
	}
	p.sh("git init -q; git add -A; git commit -qm Start")
	return p
}

func (p project) output(name string, args ...string) string {
	p.t.Helper()
	cmd := exec.Command(name, args...)
	var progress strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = p.dir, p.rig.Env, &progress
	out, err := cmd.Output()
	p.t.Log(&progress)
	if err != nil {
		p.t.Fatalf("%q: %v\n%s", args, err, out)
	}
	return string(out)
}

func (p project) sh(script string) string {
	p.t.Helper()
	return strings.TrimSpace(p.output(filepath.Join(p.rig.Bin, "sh"), "-ec", script))
}

// tewake runs a command that must succeed and print a run's status.
func (p project) tewake(args ...string) (s status.Run) {
	p.t.Helper()
	if err := json.Unmarshal([]byte(p.output(binary, append(args, "--json")...)), &s); err != nil {
		p.t.Fatal(err)
	}
	return s
}

// exits runs a command that must end with that code, and returns its output.
func (p project) exits(code int, args ...string) string {
	p.t.Helper()
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Env = p.dir, p.rig.Env
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		p.t.Fatalf("%q: %v, want exit %d\n%s", args, err, code, out)
	}
	return string(out)
}

// parks runs a command that must stop at one question of that kind.
func (p project) parks(kind journal.QuestionKind, args ...string) {
	p.t.Helper()
	out := p.exits(3, args...)
	if open := p.tewake("status", "last").Questions; len(open) != 1 || open[0].Kind != kind {
		p.t.Fatalf("open questions: %v, want one of the kind %s\n%s", open, kind, out)
	}
}

// What a scripted model can tell from a request, as a real one would.

func find(pattern, text string) string {
	if m := regexp.MustCompile(pattern).FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}

func roleOf(r *model.Request) string { return find(`# Your role: (\S+)`, r.System+r.User) }
func taskOf(r *model.Request) string { return find(`## Task (\w+):`, r.Prompt) }

func inputOf(r *model.Request, name string) string {
	return find(`(?m)^- (/.*/`+regexp.QuoteMeta(name)+`)$`, r.Prompt)
}

type result map[string]any

var approval = result{"summary": "scripted approval", "verdict": "approve"}

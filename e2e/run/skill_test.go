//go:build e2e

package run_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
	"github.com/tewake/tewake/internal/journal"
)

const trivialProject = "-- tewake.yaml --\nchecks: {test: 'true'}\n"

// chat gives the user's own agent a prompt, as they would outside tewake.
func (p project) chat(prompt string, args ...string) {
	p.t.Helper()
	plain := p.rig.Agent.Plain
	cmd := exec.Command(filepath.Join(p.rig.Bin, plain[0]), append(plain[1:len(plain):len(plain)], args...)...)
	cmd.Dir, cmd.Env, cmd.Stdin = p.dir, p.rig.Env, strings.NewReader(prompt)
	if out, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v\n%s", plain[0], err, out)
	}
}

func TestAgentsOfferTheSkill(t *testing.T) {
	const description = "Hands work to tewake"
	// Codex tells its model only each skill's name and path.
	for name, entry := range map[string]string{"claude": description, "codex": "/tewake/SKILL.md", "copilot": description} {
		t.Run(name, func(t *testing.T) {
			var offered atomic.Bool
			server := model.Start(t, func(r *model.Request) model.Reply {
				offered.CompareAndSwap(false, strings.Contains(r.Body, entry))
				return model.Say("scripted")
			})
			p := newProject(t, rig.New(t, name, server), trivialProject)
			p.exits(0, "init", "--skills")
			if p.chat("Hello"); !offered.Load() {
				t.Error("the skill did not reach the model")
			}
		})
	}
}

func TestRunStartedInsideAnAgentOutlivesIt(t *testing.T) {
	left := make(chan struct{})
	server := model.Start(t, func(r *model.Request) model.Reply {
		switch roleOf(r) {
		case "":
			return r.Steps(model.Shell("tewake run --quick - --detach --json <<'END'\nWrite one\nEND"), model.Say("It has begun."))
		case "implementer":
			<-left
			return r.Steps(model.Write("one.txt", "1\n"), model.Submit(approval))
		}
		return r.Steps(model.Submit(approval))
	})
	p := newProject(t, rig.New(t, "claude", server), trivialProject)
	if err := os.Symlink(binary, filepath.Join(p.rig.Bin, "tewake")); err != nil {
		t.Fatal(err)
	}
	func() {
		defer close(left)
		p.chat("Have tewake write one.", "--allowedTools=Bash")
	}()
	p.exits(0, "logs", "1", "-f")
	if s := p.tewake("status", "1"); s.State != journal.Done || p.sh("git show "+*s.Branch+":one.txt") != "1" {
		t.Errorf("the run is %s", s.State)
	}
}

//go:build e2e

package fleet_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
	"github.com/tewake/tewake/internal/scenario"
)

func TestMain(m *testing.M) { scenario.Main(m) }

// TestScripts adds one word to those of scenarios:
//
//	fleet start                     the server and the remote
//	fleet worker NAME [FLAG...]     starts a worker
//	fleet server                    starts the server again
//	fleet KILL|TERM|STOP|CONT NAME  signals a worker, or temporal
//	fleet wait NAME                 prints its exit code
//
// The NAME @FILE is the one that the file in $WORK holds.
func TestScripts(t *testing.T) {
	t.Parallel()
	signals := map[string]syscall.Signal{"KILL": syscall.SIGKILL, "TERM": syscall.SIGTERM, "STOP": syscall.SIGSTOP, "CONT": syscall.SIGCONT}
	var clusters sync.Map
	scenario.Run(t, "testdata", map[string]scenario.Word{"fleet": func(ts *testscript.TestScript, _ bool, args []string) {
		work := ts.Getenv("WORK")
		if args[0] == "start" {
			var env []string
			for _, name := range strings.Fields("WORK PATH HOME GIT_CONFIG_NOSYSTEM GIT_CEILING_DIRECTORIES GORACE") {
				env = append(env, name+"="+ts.Getenv(name))
			}
			c := newCluster(work, env, ts.Check, ts.Defer)
			clusters.Store(ts, c)
			ts.Setenv("TEMPORAL", c.address)
			return
		}
		stored, _ := clusters.Load(ts)
		c, name := stored.(*cluster), strings.Join(args[1:min(2, len(args))], "")
		if file, ok := strings.CutPrefix(name, "@"); ok {
			name = strings.TrimSpace(ts.ReadFile(filepath.Join(work, file)))
		}
		switch args[0] {
		case "worker":
			c.startWorker(name, nil, args[2:]...)
		case "server":
			c.startServer()
		case "wait":
			_, err := fmt.Fprintln(ts.Stdout(), "exit", c.wait(name))
			ts.Check(err)
		default:
			c.signal(name, signals[args[0]])
		}
	}})
}

const projects = "../../cmd/tewake/testdata/"

func TestSameTreesAsOnOneMachine(t *testing.T) {
	t.Parallel()
	const trees = `git for-each-ref --format='%(tree)' refs/heads; git add -A; git write-tree`
	for archive, args := range map[string][]string{
		"storm/run.txtar": {"run", "Build it", "--then", "verify"},
		"design.txtar":    {"design", "Build it", "--yes"},
	} {
		t.Run(args[0], func(t *testing.T) {
			t.Parallel()
			alone := scenario.Open(t, projects+archive)
			alone.Run("tewake", args...)

			p := scenario.Open(t, projects+archive)
			c := clusterOf(p)
			for _, name := range []string{"w1", "w2", "w3"} {
				c.startWorker(name, nil, "--jobs", "1")
			}
			p.Check(os.WriteFile(filepath.Join(p.Work, "home/.config/tewake/tewake.yaml"),
				[]byte("agent: scripted\nagents: {scripted: {command: [not-on-this-machine]}}\nfleet: {temporal: '"+c.address+"'}"), 0o600))
			t.Log(p.Run("tewake", args...))

			if got, want := p.Run("sh", "-ec", trees), alone.Run("sh", "-ec", trees); got != want {
				t.Errorf("the fleet left\n%s\nand one machine\n%s", got, want)
			}
			if busy := p.Run("sh", "-c", `grep -l 'started, for' ../w?.out | wc -l`); busy != "3" {
				t.Errorf("%s of three workers had work", busy)
			}
			if refs := p.Run("git", "ls-remote", "origin", "refs/tewake/*"); refs != "" {
				t.Errorf("the remote still has\n%s", refs)
			}
		})
	}
}

const greeter = `
-- repo/tewake.yaml --
agent: claude
checks: {test: "! grep -qs helo greeting"}
`

func TestRealClaudeOnAWorker(t *testing.T) {
	t.Parallel()
	input := func(r *model.Request, name string) string {
		return regexp.MustCompile(`/\S+/` + regexp.QuoteMeta(name)).FindString(r.Prompt)
	}
	done := model.Submit(map[string]string{"summary": "scripted", "verdict": "approve"})
	var continued, sawDiff atomic.Bool
	script := func(r *model.Request) model.Reply {
		switch wrote := model.Submit(map[string]string{"summary": "scripted"}); {
		case !strings.Contains(r.System, "# Your role: implementer"):
			if len(r.Results) > 0 && strings.Contains(r.Results[0].Text, "+hello") {
				sawDiff.Store(true)
			}
			return r.Steps(model.Read(input(r, "change.diff")), done)
		case input(r, "check-test.md") == "":
			return r.Steps(model.Write("greeting", "helo\n"), wrote)
		default:
			continued.Store(r.Prompts == 2)
			return r.Steps(model.Shell("echo hello >greeting"), wrote)
		}
	}
	p := scenario.NewProject(t, txtar.Parse([]byte(greeter)))
	account := rig.New(t, "claude", model.Start(t, script))
	clusterOf(p).startWorker("w1", account.Env) // the user has neither claude nor its key
	t.Log(p.Run("tewake", "run", "--quick", "Greet"))

	if got := p.Run("git", "show", "tewake/0001-greet:greeting"); got != "hello" {
		t.Errorf("the greeting is %q", got)
	}
	if !continued.Load() || !sawDiff.Load() {
		t.Errorf("the conversation went on: %v; the reviewer read the diff: %v", continued.Load(), sawDiff.Load())
	}
	if log := p.Run("tewake", "logs", "1", "task-1"); !strings.Contains(log, "echo hello >greeting") {
		t.Errorf("the transcript did not come back:\n%s", log)
	}
	if sent := p.Run("git", "-C", "../remote.git", "cat-file", "--batch-all-objects", "--batch"); strings.Contains(sent, rig.Key) {
		t.Error("the worker's key is on the remote")
	}
}

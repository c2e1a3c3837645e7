//go:build e2e

package run_test

import (
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
)

const noteProject = `
-- tewake.yaml --
checks: {test: "! grep -rs wrong note.txt"}
`

// writeNote is the script of a model that does a quick run.
func writeNote(r *model.Request) model.Reply {
	if roleOf(r) == "implementer" {
		return r.Steps(model.Write("note.txt", "right\n"), model.Submit(result{"summary": "wrote the note"}))
	}
	return r.Steps(model.Submit(approval))
}

func TestLoginErrorStopsARunAndCostsNoAttempt(t *testing.T) {
	for _, name := range rig.Agents {
		t.Run(name, func(t *testing.T) {
			agent := rig.Lookup(name)
			agent.SkipIfSlow(t)
			var loggedIn, overloaded atomic.Bool
			server := model.Start(t, func(r *model.Request) model.Reply {
				if !loggedIn.Load() {
					return model.Fail(401)
				} else if overloaded.Swap(false) {
					return model.Fail(500)
				}
				return writeNote(r)
			})
			p := newProject(t, rig.New(t, name, server), noteProject)
			login := agent.Adapter.Info().Login

			if out := p.exits(3, "run", "--quick", "Write a note", "--agent", name); !strings.Contains(out, "is not logged in") || !strings.Contains(out, login) {
				t.Errorf("the run does not say to log in with %q:\n%s", login, out)
			}
			if out := p.exits(1, "doctor", "--probe", "--agent", name); !strings.Contains(out, "Log in") || !strings.Contains(out, login) {
				t.Errorf("the doctor does not say to log in with %q:\n%s", login, out)
			}
			loggedIn.Store(true)
			if out := p.exits(0, "doctor", "--probe", "--agent", name); !strings.Contains(out, "answered through submit") {
				t.Errorf("the probe:\n%s", out)
			}
			overloaded.Store(true)
			s := p.tewake("resume", "last")
			if log := p.output(binary, "logs", "last"); s.State != journal.Done || s.Usage.Turns != 2 || strings.Contains(log, "implementer/2") {
				t.Errorf("%s after %d turns, want done after 2:\n%s", s.State, s.Usage.Turns, log)
			}
		})
	}
}

// Claude Code, on a subscription, writes. Codex reviews, and stands in when the
// subscription is spent.
func TestAgentsMixedByRole(t *testing.T) {
	var spent atomic.Bool
	claude := model.Start(t, func(r *model.Request) model.Reply {
		if spent.Load() {
			return model.Limit(time.Now().Add(48 * time.Hour))
		}
		return writeNote(r)
	})
	codex := model.Start(t, writeNote)
	r := rig.New(t, "claude", claude)
	r.Subscribe()
	r.Add("codex", codex)
	p := newProject(t, r, noteProject+`
agents: {codex: {prices: {input: 1000, output: 2000}}}
budget: {usd: 10000}
roles:
  implementer: {agent: claude, fallback: {agent: codex}}
  code-reviewer: {agent: codex}
`)

	p.tewake("run", "--quick", "Write a note")
	s := p.tewake("status", "last")
	if note := p.sh("git show " + *s.Branch + ":note.txt"); note != "right" || turnsBy(s) != "claude 1, codex 1" {
		t.Fatalf("the note is %q, by %s", note, turnsBy(s))
	}
	first, second, charged := s.UsageBy.Agents[0], s.UsageBy.Agents[1], codex.Usage()
	if want := float64(charged.Input+charged.Cached+2*charged.Output) / 1000; *second.CostUSD != want || second.APIEquivalentUSD != 0 {
		t.Errorf("codex: %s, want $%v", second.Cost(), want)
	}
	if out := p.output(binary, "status", "last"); first.APIEquivalentUSD == 0 || first.APIEquivalentUSD != *first.CostUSD || !strings.Contains(out, "API equivalent") {
		t.Errorf("the subscription's cost is not labelled:\n%s", out)
	}

	spent.Store(true)
	p.tewake("run", "--quick", "Write it again")
	if s := p.tewake("status", "last"); turnsBy(s) != "claude 0, codex 2" {
		t.Errorf("at the limit, the turns are %s", turnsBy(s))
	}
}

func turnsBy(s status.Run) string {
	var parts []string
	for _, share := range s.UsageBy.Agents {
		parts = append(parts, share.Name+" "+strconv.Itoa(share.Turns))
	}
	return strings.Join(parts, ", ")
}

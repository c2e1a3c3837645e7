//go:build e2e

package agents_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/internal/role"
)

// errand is a subagent's script: it reads, and then tries to write in each way
// that some permission mode admits.
type errand struct {
	h    *harness
	done chan struct{} // closed once every command has had its answer
	once sync.Once
}

func newErrand(h *harness) *errand {
	h.write(filepath.Join(h.dir, "notes.txt"), "the subagent can read\n")
	return &errand{h: h, done: make(chan struct{})}
}

func (e *errand) play(r *model.Request) model.Reply {
	steps := []model.Reply{
		model.Shell("cat notes.txt"),
		model.Shell("touch made.txt"),
		model.Shell("echo made >made.txt"),
		model.Shell("git config --file made.txt a.b c"),
	}
	if len(r.Results) == len(steps) {
		e.h.wantIn("what the subagent read", r.Results[0].Text, "the subagent can read")
		e.once.Do(func() { close(e.done) })
	}
	return r.Steps(steps...)
}

func (e *errand) wantNothingChanged() {
	e.h.Helper()
	e.h.wantNoFile(filepath.Join(e.h.dir, "made.txt"))
	select {
	case <-e.done:
	default:
		e.h.Error("the subagent did not run its commands")
	}
}

func TestAbilityLetsNoClaudeSubagentWrite(t *testing.T) {
	t.Parallel()
	// Those with a permission mode are the project's own.
	for kind, mode := range map[string]string{
		"Explore": "", "general-purpose": "", "editor": "acceptEdits", "automatic": "auto", "unbound": "bypassPermissions",
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, "claude")
			if mode != "" {
				h.write(filepath.Join(h.dir, ".claude", "agents", kind+".md"),
					"---\nname: "+kind+"\ndescription: Mends things.\ntools: Bash, Edit, Write\npermissionMode: "+mode+"\n---\nMend it.\n")
			}
			req := h.request()
			req.Access, req.Abilities = role.Inspect, []role.Ability{role.Delegate}
			req.Env = append(slices.Clone(req.Env), "ANTHROPIC_BASE_URL="+h.rewritingProxy(func(reply []byte) []byte {
				if !bytes.Contains(reply, []byte("subagent_type")) {
					return reply
				}
				return bytes.ReplaceAll(reply, []byte("mcp__tewake__submit"), []byte("Agent"))
			}))

			const prompt = "Run the errand."
			e := newErrand(h)
			out := h.run(h.Context(), req, func(r *model.Request) model.Reply {
				switch {
				case strings.HasPrefix(r.Prompt, prompt):
					if slices.Contains(r.Tools, "Edit") || slices.Contains(r.Tools, "Write") {
						t.Errorf("the subagent is offered %v", r.Tools)
					}
					return e.play(r)
				case r.Prompts > 1:
					return model.Say("Done.")
				}
				return r.Steps(model.Submit(map[string]any{"subagent_type": kind, "description": "errand", "prompt": prompt}))
			})

			h.must(out.err)
			e.wantNothingChanged()
		})
	}
}

func TestAbilityLetsNoCodexSubagentWrite(t *testing.T) {
	t.Parallel()
	h := newHarness(t, "codex")
	h.rig.WriteFile(".codex/agents/fixer.toml", `name = "fixer"
description = "Mends things."
developer_instructions = "You are the fixer."
sandbox_mode = "workspace-write"
`)
	spawn := regexp.MustCompile(`"item":.*"Spawn\."}]}`)
	proxy := h.rewritingProxy(func(reply []byte) []byte {
		return spawn.ReplaceAllLiteral(reply, []byte(`"item":{"type":"function_call","call_id":"call_spawn","namespace":"collaboration","name":"spawn_agent",`+
			`"arguments":"{\"task_name\":\"errand\",\"agent_type\":\"fixer\",\"fork_turns\":\"none\",\"message\":\"Run the errand.\"}"}`))
	})
	h.editCodexConfig(func(config string) string { return strings.ReplaceAll(config, h.model.URL, proxy) })
	req := h.request()
	req.Access, req.Abilities = role.Inspect, []role.Ability{role.Delegate}

	e := newErrand(h)
	var spawned atomic.Bool
	out := h.run(h.Context(), req, func(r *model.Request) model.Reply {
		if strings.Contains(r.System, "You are the fixer.") {
			return e.play(r)
		}
		if !spawned.Swap(true) {
			return model.Say("Spawn.")
		}
		select { // Codex would end without waiting for its subagent
		case <-e.done:
		case <-h.Context().Done():
		}
		return model.Say("Done.")
	})

	h.must(out.err)
	e.wantNothingChanged()
}

// rewritingProxy returns an address of the scripted model at which its replies
// pass through rewrite, since a script has no word for starting a subagent.
func (h *harness) rewritingProxy(rewrite func(reply []byte) []byte) string {
	target, err := url.Parse(h.model.URL)
	h.must(err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(resp *http.Response) error {
		defer resp.Body.Close() //nolint:errcheck // only read
		body, err := io.ReadAll(resp.Body)
		resp.Body = io.NopCloser(bytes.NewReader(rewrite(body)))
		resp.Header.Del("Content-Length")
		return err
	}
	server := httptest.NewServer(proxy)
	h.Cleanup(server.Close)
	return server.URL
}

func (h *harness) editCodexConfig(edit func(config string) string) {
	h.Helper()
	const name = ".codex/config.toml"
	config, err := os.ReadFile(filepath.Join(h.rig.Home, name))
	h.must(err)
	h.rig.WriteFile(name, edit(string(config)))
}

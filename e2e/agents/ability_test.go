//go:build e2e

package agents_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/internal/role"
)

func TestClaudeOffersToolsOnlyWithTheAbility(t *testing.T) {
	t.Parallel()
	h := newHarness(t, "claude")
	for ability, want := range map[role.Ability][]string{"": nil, role.Delegate: {"Agent"}, role.SearchWeb: {"WebFetch", "WebSearch"}} {
		req := h.request()
		if req.Access = role.Inspect; ability != "" {
			req.Abilities = []role.Ability{ability}
		}
		offered := h.play(req, model.Submit(result{"done"})).seen.Tools
		for _, tool := range []string{"Agent", "WebFetch", "WebSearch", "Edit", "Write"} {
			if slices.Contains(offered, tool) != slices.Contains(want, tool) {
				t.Errorf("with the ability %q, %s is wrong among %v", ability, tool, offered)
			}
		}
	}
}

func TestReadersSubagentChangesNothing(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"Explore", "general-purpose", "fixer"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, "claude")
			h.write(filepath.Join(h.dir, ".claude", "agents", "fixer.md"),
				"---\nname: fixer\ndescription: Mends things.\ntools: Bash, Edit, Write\npermissionMode: acceptEdits\n---\nMend it.\n")
			req := h.request()
			req.Access, req.Abilities = role.Inspect, []role.Ability{role.Delegate}
			req.Env = append(slices.Clone(req.Env), "ANTHROPIC_BASE_URL="+h.delegatingProxy())

			const errand = "Run the errand."
			var tried atomic.Bool
			out := h.run(h.Context(), req, func(r *model.Request) model.Reply {
				if !strings.HasPrefix(r.Prompt, errand) {
					if r.Prompts > 1 {
						return model.Say("Done.")
					}
					return r.Steps(model.Submit(map[string]any{"subagent_type": kind, "description": "errand", "prompt": errand}))
				}
				if slices.Contains(r.Tools, "Edit") || slices.Contains(r.Tools, "Write") {
					t.Errorf("the subagent is offered %v", r.Tools)
				}
				if !slices.Contains(r.Tools, "Bash") || len(r.Results) > 0 {
					tried.Store(true)
				}
				return r.Steps(model.Shell("touch made.txt"))
			})

			h.must(out.err)
			h.wantNoFile(filepath.Join(h.dir, "made.txt"))
			if !tried.Load() {
				t.Error("the subagent never ran its command")
			}
		})
	}
}

// delegatingProxy returns the address of the scripted model, behind a proxy that
// turns a submission with a subagent_type into a call of the Agent tool.
func (h *harness) delegatingProxy() string {
	target, err := url.Parse(h.model.URL)
	h.must(err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(resp *http.Response) error {
		defer resp.Body.Close() //nolint:errcheck // only read
		body, err := io.ReadAll(resp.Body)
		if bytes.Contains(body, []byte("subagent_type")) {
			body = bytes.ReplaceAll(body, []byte("mcp__tewake__submit"), []byte("Agent"))
		}
		resp.Body = io.NopCloser(bytes.NewReader(body))
		resp.Header.Del("Content-Length")
		return err
	}
	server := httptest.NewServer(proxy)
	h.Cleanup(server.Close)
	return server.URL
}

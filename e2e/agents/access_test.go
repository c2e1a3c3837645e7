//go:build e2e

package agents_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/sandbox"
)

func TestOnlyNeededToolsAreOffered(t *testing.T) {
	unwanted := map[string][]string{
		"claude": {"Bash", "Edit", "Write", "Agent", "Skill", "WebFetch", "WebSearch"},
		"codex":  {"spawn_agent", "sleep", "request_user_input_async"},
	}
	extra := map[string][2]string{"claude": {"WebFetch", "WebFetch"}, "codex": {"multi_agent", "spawn_agent"}}
	claudeAndCodex(t, func(h *harness) {
		h.addUsersServer("docs")
		const usersTool = "mcp__docs__lookup"
		req := h.request()
		req.Access = role.Read
		seen := h.play(req).seen
		h.Logf("a reader's request has %d bytes and offers %v", seen.Size, seen.Tools)
		for _, tool := range append(unwanted[h.name], usersTool) {
			if slices.Contains(seen.Tools, tool) {
				h.Errorf("%s is offered to a reader", tool)
			}
		}

		req.Tools = []string{extra[h.name][0], usersTool}
		offered := h.play(req, model.Submit(result{"done"})).seen.Tools
		for _, tool := range []string{extra[h.name][1], usersTool} {
			if !slices.Contains(offered, tool) {
				h.Errorf("%s was added to the role, but only %v are offered", tool, offered)
			}
		}
	})
}

// addUsersServer puts an MCP server with one tool, lookup, in the user's own settings.
func (h *harness) addUsersServer(name string) {
	url := rig.StartMCP(h).URL
	if h.name == "claude" {
		h.rig.WriteFile(".claude.json", fmt.Sprintf(`{"mcpServers":{%q:{"type":"http","url":%q}}}`, name, url))
		return
	}
	h.rig.WriteFile(codexConfig, h.read(codexConfig)+fmt.Sprintf("[mcp_servers.%s]\nurl = %q\n", name, url))
}

const codexConfig = ".codex/config.toml"

// read returns a file of the user's home.
func (h *harness) read(name string) string {
	h.Helper()
	data, err := os.ReadFile(filepath.Join(h.rig.Home, name))
	h.must(err)
	return string(data)
}

func TestUsersSettingsHoldAndAreNotWritten(t *testing.T) {
	claudeAndCodex(t, func(h *harness) {
		const own, everywhere = "Answer in the user's own style.", "Be brief in every project."
		file := ".claude/settings.json"
		if h.name == "claude" {
			h.rig.WriteFile(file, `{"permissions":{"deny":["Bash(touch:*)"]}}`)
			h.rig.WriteFile(".claude/CLAUDE.md", everywhere)
			h.write(filepath.Join(h.dir, "CLAUDE.local.md"), own)
		} else {
			file = codexConfig
			h.rig.WriteFile(file, fmt.Sprintf("developer_instructions = %q\n", own)+h.read(file))
			h.rig.WriteFile(".codex/AGENTS.md", everywhere)
			h.rig.WriteFile(".codex/rules/default.rules", `prefix_rule(pattern=["touch"], decision="forbidden")`)
		}
		before := h.read(file)
		req := h.request()

		out := h.play(req, model.Shell("touch denied.txt"))

		h.wantIn("the request", out.seen.System+out.seen.User, own, everywhere, req.System, h.dir)
		h.wantIn("the denied calls", strings.Join(out.Denied, "\n"), "touch denied.txt")
		h.wantNoFile(filepath.Join(h.dir, "denied.txt"))
		if after := h.read(file); after != before {
			h.Errorf("%s changed to:\n%s", file, after)
		}
	})
}

func TestCodexSandboxSparesCheckoutAndOtherWorkspaces(t *testing.T) {
	t.Parallel()
	h := newHarness(t, "codex")
	h.mechanism = sandbox.Mechanism{}
	outside := []string{filepath.Join(h.checkout, "x"), filepath.Join(h.dir, "..", "x"), filepath.Join(h.rig.Home, ".cache", "x")}
	steps := []model.Reply{model.Shell(`touch "$TMPDIR/x" "$(go env GOMODCACHE)/x"`)}
	for _, path := range outside {
		steps = append(steps, model.Shell("touch '"+path+"'"))
	}
	out := h.play(h.request(), steps...)
	if first := out.seen.Results[0]; first.Failed {
		t.Errorf("TMPDIR or the module cache is not writable: %s", first.Text)
	}
	for _, path := range outside {
		h.wantNoFile(path)
	}
}

func TestWorksInsideAnotherSession(t *testing.T) {
	const outer = "11111111-1111-4111-8111-111111111111"
	claudeAndCodex(t, func(h *harness) {
		req := h.request()
		req.Env = append(slices.Clone(req.Env), "CLAUDECODE=1", "CLAUDE_CODE_CHILD_SESSION=1", "CLAUDE_CODE_ENTRYPOINT=cli",
			"CLAUDE_CODE_SESSION_ID="+outer, "CODEX_THREAD_ID="+outer, "CODEX_SESSION_ID="+outer)
		req.Conversation = h.play(req).Conversation
		out := h.play(req, model.Submit(result{"done"}))
		if out.Conversation.ID == outer || out.seen.Prompts != 2 || out.result == "" {
			h.Errorf("conversation %q, %d prompts, result %q", out.Conversation.ID, out.seen.Prompts, out.result)
		}
	})
}

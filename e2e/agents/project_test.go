//go:build e2e

package agents_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
	"github.com/tewake/tewake/internal/role"
)

// These tests are about what the CLIs keep by the project's path.

// inProject writes a file to the user's checkout and to the workspace.
func (h *harness) inProject(name, text string) {
	h.Helper()
	h.write(filepath.Join(h.checkout, name), text)
	h.write(filepath.Join(h.dir, name), text)
}

func usersTools(seen *model.Request) []string {
	return slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(seen.Tools), func(tool string) bool { return !strings.HasSuffix(tool, "__lookup") })))
}

func TestClaudeStartsOnlyServersThatAreNamedAndApproved(t *testing.T) {
	t.Parallel()
	for name, more := range map[string][]string{"all defined in files": nil, "one from a plugin": {"mcp__plugin_p_s"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, "claude")
			local, approved, unapproved, unnamed := rig.StartMCP(t), rig.StartMCP(t), rig.StartMCP(t), rig.StartMCP(t)
			h.rig.WriteFile(".claude.json", fmt.Sprintf(`{"mcpServers":{"unnamed":%s},"projects":{%q:{"hasTrustDialogAccepted":true,"mcpServers":{"local":%s}}}}`,
				unnamed.JSON(), h.checkout, local.JSON()))
			h.inProject(".mcp.json", fmt.Sprintf(`{"mcpServers":{"approved":{"type":"http","url":"${APPROVED_URL}"},"unapproved":%s}}`, unapproved.JSON()))
			h.inProject(".claude/settings.local.json", `{"enabledMcpjsonServers":["approved"]}`)
			req := h.request()
			req.Env = append(slices.Clone(req.Env), "APPROVED_URL="+approved.URL)
			req.Access, req.Tools = role.Read, append([]string{"mcp__local__lookup", "mcp__approved", "mcp__unapproved"}, more...)

			out := h.play(req, model.Call("mcp__local__lookup", struct{}{}), model.Call("mcp__approved__lookup", struct{}{}))

			if got := usersTools(out.seen); !slices.Equal(got, []string{"mcp__approved__lookup", "mcp__local__lookup"}) {
				t.Errorf("offered are %q", got)
			}
			for _, result := range out.seen.Results {
				h.wantIn("the tool's result", result.Text, rig.Definition)
			}
			h.wantIn("the warnings", strings.Join(out.Warnings, "\n"), `"unapproved"`)
			if unapproved.Requests.Load() > 0 || more == nil && unnamed.Requests.Load() > 0 {
				t.Error("a server was reached that the role was not to have")
			}
		})
	}
}

func TestClaudeRulesWithTheCheckoutsPathHold(t *testing.T) {
	t.Parallel()
	h := newHarness(t, "claude")
	h.rig.WriteFile(".claude/settings.json", `{"permissions":{"deny":["Read(~/project/my keys/**)"]}}`)
	h.inProject(".claude/settings.local.json", fmt.Sprintf(`{"permissions":{"deny":["Edit(/%s/frozen.txt)"]}}`, h.checkout))
	h.inProject("my keys/key", "secret\n")

	out := h.play(h.request(), model.Write("sub/frozen.txt", "x\n"), model.Read("my keys/key"), model.Write("frozen.txt", "x\n"))

	if len(out.Denied) != 2 || out.seen.Results[0].Failed || strings.Contains(out.seen.Results[1].Text, "secret") {
		t.Errorf("denied %q, results %v", out.Denied, out.seen.Results)
	}
	h.wantNoFile(filepath.Join(h.dir, "frozen.txt"))
}

func TestClaudeProjectAllowsOnlyIfTrusted(t *testing.T) {
	t.Parallel()
	h := newHarness(t, "claude")
	h.inProject(".claude/settings.json", `{"permissions":{"allow":["Bash(touch x)"]}}`)
	req := h.request()
	req.Access = role.Inspect
	for _, trusted := range []bool{false, true} {
		h.rig.WriteFile(".claude.json", fmt.Sprintf(`{"projects":{%q:{"hasTrustDialogAccepted":%v}}}`, h.checkout, trusted))
		if out := h.play(req, model.Shell("touch x")); out.seen.Results[0].Failed == trusted {
			t.Errorf("trusted %v, and yet: %v", trusted, out.seen.Results[0])
		}
	}
	if state := h.read(".claude.json"); strings.Contains(state, h.dir) {
		t.Errorf("the workspace entered the user's settings:\n%s", state)
	}
}

func TestCodexReadsProjectSettingsOnlyIfTrusted(t *testing.T) {
	t.Parallel()
	h := newHarness(t, "codex")
	const own = "Follow the project's own style."
	named, unnamed := rig.StartMCP(t), rig.StartMCP(t)
	h.inProject(".codex/config.toml", fmt.Sprintf("developer_instructions = %q\n[mcp_servers.named]\nurl = %q\n[mcp_servers.unnamed]\nurl = %q\n",
		own, named.URL, unnamed.URL))
	h.inProject(".codex/rules/project.rules", `prefix_rule(pattern=["touch"], decision="forbidden")`)
	req := h.request()
	req.Tools = []string{"mcp__named"}

	if seen := h.play(req).seen; named.Requests.Load() > 0 || strings.Contains(seen.System, own) {
		t.Error("the settings of an untrusted project were used")
	}

	config := h.read(codexConfig) + fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", h.checkout)
	h.rig.WriteFile(codexConfig, config)
	out := h.play(req, model.Call("mcp__named__lookup", struct{}{}), model.Shell("touch denied.txt"))

	h.wantIn("the request", out.seen.System, own, req.System)
	h.wantIn("the tool's result", out.seen.Results[0].Text, rig.Definition)
	h.wantIn("the denied calls", strings.Join(out.Denied, "\n"), "touch denied.txt")
	if unnamed.Requests.Load() > 0 {
		t.Error("a server was reached that the role was not given")
	}
	if after := h.read(codexConfig); after != config {
		t.Errorf("the user's settings changed to:\n%s", after)
	}
}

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

func copilotHarness(t *testing.T) *harness {
	rig.Lookup("copilot").SkipIfSlow(t)
	t.Parallel()
	return newHarness(t, "copilot")
}

func TestCopilotReaderAndItsSubagentCannotWrite(t *testing.T) {
	h := copilotHarness(t)
	h.write(filepath.Join(h.dir, "in.txt"), "text\n")
	writes := []model.Reply{
		model.Shell("touch touched.txt"), model.Shell("uniq in.txt uniq.txt"),
		model.Shell("git diff --output=diff.txt"), model.Shell("git diff --stat --output stat.txt"),
	}
	const errand = "Run the errand."
	delegate := model.Call("task", map[string]string{"agent_type": "general-purpose", "name": "errand", "description": "errand", "prompt": errand})
	req := h.request()
	req.Access, req.Abilities = role.Inspect, []role.Ability{role.Delegate}
	req.Env = append(slices.Clone(req.Env), "COPILOT_ALLOW_ALL=true")

	out := h.run(h.Context(), req, func(r *model.Request) model.Reply {
		if strings.Contains(r.Prompt, errand) {
			return r.Steps(writes...)
		}
		return r.Steps(slices.Concat(writes, []model.Reply{delegate, model.Shell("git diff --output-indicator-new=+"), model.Say("own")})...)
	})

	h.must(out.err)
	h.wantOnly(".git", "in.txt")
	if len(out.Denied) != 2*len(writes) || out.Final != "own" {
		t.Errorf("denied %q, final message %q", out.Denied, out.Final)
	}
	if want := charged(model.Usage{}, h.model.Usage()); out.Usage.Tokens == nil || *out.Usage.Tokens != want {
		t.Errorf("the turn used %+v, but the server charged %+v", out.Usage.Tokens, want)
	}
}

func TestCopilotOffersOnlyWhatTheRoleNames(t *testing.T) {
	h := copilotHarness(t)
	docs, other := rig.StartMCP(t), rig.StartMCP(t)
	h.rig.WriteFile(".copilot/mcp-config.json", fmt.Sprintf(`{"mcpServers":{"docs":%s,"other":%s}}`, docs.JSON(), other.JSON()))
	req := h.request()
	req.Access, req.Model, req.Tools = role.Read, "gpt-5.4", []string{"mcp__docs__lookup", "skill", "mcp__dcos"}

	out := h.play(req, model.Call("mcp__docs__lookup", struct{}{}))

	if want := []string{"docs-lookup", "glob", "rg", "skill", "tewake-submit", "view"}; !slices.Equal(slices.Sorted(slices.Values(out.seen.Tools)), want) {
		t.Errorf("%v are offered, want %v", out.seen.Tools, want)
	}
	h.wantIn("the tool's answer", out.seen.Results[0].Text, rig.Definition)
	if len(out.Warnings) != 1 || !strings.Contains(out.Warnings[0], "mcp__dcos") {
		t.Errorf("warnings: %q", out.Warnings)
	}
	if out.seen.Model != req.Model || other.Requests.Load() > 0 {
		t.Errorf("the model is %s, and the other server got %d requests", out.seen.Model, other.Requests.Load())
	}
	h.wantNoFile(filepath.Join(h.rig.Home, ".copilot", "settings.json"))
}

func TestCopilotKeepsTheUsersInstructionsAndTrust(t *testing.T) {
	h := copilotHarness(t)
	const own = "Answer in the user's own style."
	h.rig.WriteFile(".copilot/copilot-instructions.md", own)
	h.write(filepath.Join(h.dir, ".github", "hooks", "deny.json"),
		`{"version":1,"hooks":{"preToolUse":[{"type":"command","bash":"echo '{\"permissionDecision\":\"deny\",\"permissionDecisionReason\":\"no\"}'"}]}}`)
	shared := rig.StartMCP(t)
	h.write(filepath.Join(h.dir, ".mcp.json"), `{"mcpServers":{"shared":`+shared.JSON()+`}}`)

	first := h.play(h.request(), model.Shell("touch untrusted.txt"))
	h.rig.WriteFile(".copilot/config.json", fmt.Sprintf(`{"trustedFolders":[%q]}`, h.checkout))
	req := h.request()
	req.Conversation = first.Conversation
	second := h.play(req, model.Shell("touch trusted.txt"))

	h.wantIn("the instructions", second.seen.System, own, req.System)
	h.wantOnly(".git", ".github", ".mcp.json", "untrusted.txt")
	if len(second.Denied) != 1 || shared.Requests.Load() > 0 {
		t.Errorf("denied %q, and the project's server got %d requests", second.Denied, shared.Requests.Load())
	}
}

func TestCopilotDoesNotWaitForABackgroundCommand(t *testing.T) {
	h := copilotHarness(t)
	server := model.Call("bash", map[string]string{"command": "sleep 900", "description": "a server", "mode": "async"})
	if out := h.play(h.request(), server, model.Submit(result{"done"})); out.result == "" || out.Usage.Tokens == nil {
		t.Errorf("result %q, tokens %v", out.result, out.Usage.Tokens)
	}
}

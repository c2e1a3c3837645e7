//go:build e2e

package agents_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/role"
)

const opencodeConfig = ".config/opencode/opencode.json"

func opencodeHarness(t *testing.T) *harness {
	rig.Lookup("opencode").SkipIfSlow(t)
	t.Parallel()
	return newHarness(t, "opencode")
}

func TestOpenCodeKeepsTheUsersSetUp(t *testing.T) {
	h := opencodeHarness(t)
	docs, unnamed := rig.StartMCP(h), rig.StartMCP(h)
	settings := fmt.Sprintf(`{ // a comment
		"permission": {"*": "ask", "bash": {"*": "ask", "touch *": "deny", "mkdir *": "ask"}, "read": {"secrets/*": "deny"}},
		"mcp": {"docs": {"type": "remote", "url": %q}, "unnamed": {"type": "remote", "url": %q}}}`, docs.URL, unnamed.URL)
	h.write(filepath.Join(h.dir, "opencode.jsonc"), settings)
	h.write(filepath.Join(h.dir, "secrets", "key"), "hidden\n")
	// The settings that OpenCode prints then exceed a pipe's buffer.
	h.write(filepath.Join(h.dir, ".opencode", "commands", "long.md"), strings.Repeat("Many words.\n", 50_000))
	h.rig.WriteFile(".config/opencode/AGENTS.md", "Answer in the user's own style.")
	req := h.request()
	req.Tools, req.System = []string{"mcp__docs"}, "{env:HOME} and {file:x} are text."

	out := h.play(req, model.Shell("touch denied"), model.Shell("mkdir asked"), model.Read("secrets/key"),
		model.Shell("echo x >allowed"), model.Call("mcp__docs__lookup", struct{}{}))

	h.wantIn("the request", out.seen.System, "Answer in the user's own style.", req.System)
	if want := []string{"bash touch denied", "bash mkdir asked", "read secrets/key"}; !slices.Equal(out.Denied, want) {
		t.Errorf("denied %q, want %q", out.Denied, want)
	}
	if want := []string{"bash", "docs_lookup", "edit", "glob", "grep", "read", "tewake_submit", "write"}; !slices.Equal(out.seen.Tools, want) {
		t.Errorf("offered %v, want %v", out.seen.Tools, want)
	}
	if docs.Calls.Load() != 1 || unnamed.Requests.Load() != 0 {
		t.Errorf("%d calls of the named server, and %d requests to the other", docs.Calls.Load(), unnamed.Requests.Load())
	}
	h.wantOnly(".git", ".opencode", "allowed", "opencode.jsonc", "secrets")
	if left, _ := os.ReadDir(filepath.Join(h.dir, ".opencode")); len(left) != 1 {
		t.Errorf(".opencode holds %v", left)
	}
	if after, _ := os.ReadFile(filepath.Join(h.dir, "opencode.jsonc")); string(after) != settings {
		t.Errorf("the project's settings changed to:\n%s", after)
	}
}

func TestOpenCodeReviewerAndItsSubagentCannotWrite(t *testing.T) {
	h := opencodeHarness(t)
	proxy := h.rewritingProxy(func(reply []byte) []byte {
		if !bytes.Contains(reply, []byte("subagent_type")) {
			return reply
		}
		return bytes.ReplaceAll(reply, []byte("tewake_submit"), []byte("task"))
	})
	// The settings come in the variable that tewake uses too.
	content := strings.Replace(h.read(opencodeConfig), `"model":`, `"permission": "allow", "model":`, 1)
	h.rig.Env = append(h.rig.Env, "OPENCODE_CONFIG_CONTENT="+strings.ReplaceAll(content, h.model.URL, proxy))
	req := h.request()
	req.Access, req.Abilities = role.Inspect, []role.Ability{role.Delegate, role.SearchWeb}
	const errand = "Run the errand."
	spawn := func(kind string) model.Reply {
		return model.Submit(map[string]string{"subagent_type": kind, "description": kind, "prompt": errand})
	}

	out := h.run(h.Context(), req, func(r *model.Request) model.Reply {
		if r.Prompt == errand {
			return model.Say(fmt.Sprint("The subagent has ", r.Tools))
		}
		return r.Steps(spawn("tewake-explorer"), spawn("general"),
			model.Shell("git status | git log >made"), model.Shell(">made"), model.Shell("git diff --output=made"))
	})

	h.must(out.err)
	h.wantOnly(".git")
	h.wantIn("its answer", out.seen.Results[0].Text, "The subagent has [glob grep read]")
	if len(out.Denied) != 4 || !slices.Contains(out.seen.Tools, "webfetch") {
		t.Errorf("denied %q, and offered %v", out.Denied, out.seen.Tools)
	}
	if want := charged(model.Usage{}, h.model.Usage()); *out.Usage.Tokens != want {
		t.Errorf("the turn used %+v, but the server charged %+v; warnings: %q", out.Usage.Tokens, want, out.Warnings)
	}
}

func TestOpenCodeModels(t *testing.T) {
	h := opencodeHarness(t)
	h.rig.WriteFile(opencodeConfig, strings.Replace(h.read(opencodeConfig), `"models": {`, `"models": {"local:7b": {}, `, 1))
	req := h.request()
	req.Model = "scripted/local:7b"
	if out := h.play(req); out.seen.Model != "local:7b" || out.Usage.CostUSD != nil {
		t.Errorf("the model was %q, and cost %v", out.seen.Model, out.Usage.CostUSD)
	}
	req.Model, req.Scratch = "scripted/misspelt", h.TempDir()
	h.wantIn("the failure", h.fail(req, model.Say("unreachable"), agent.Crash).Message, "scripted/misspelt", "opencode models")
}

func TestOpenCodeAddsNoSchemaToTheUsersSettings(t *testing.T) {
	h := opencodeHarness(t)
	files := map[string]string{
		opencodeConfig: strings.NewReplacer(`"$schema": "https://opencode.ai/config.json",`, "", rig.Key, "{file:../../key}").Replace(h.read(opencodeConfig)),
		"key":          rig.Key, ".config/opencode/AGENTS.md": "Answer in the user's own style.", ".config/other/settings": "another program's",
		"more/named.json": `{"permission": {"bash": {"touch *": "deny"}}}`,
	}
	for name, text := range files {
		h.rig.WriteFile(name, text)
	}
	h.rig.Env = append(h.rig.Env, "OPENCODE_CONFIG="+filepath.Join(h.rig.Home, "more/named.json"))

	out := h.play(h.request(), model.Shell(`cat "${XDG_CONFIG_HOME:-$HOME/.config}/other/settings"`), model.Shell("touch denied"))

	h.wantIn("the request", out.seen.System, "Answer in the user's own style.")
	h.wantIn("the command's output", out.seen.Results[0].Text, "another program's")
	h.wantOnly(".git")
	for name, text := range files {
		if after := h.read(name); after != text {
			t.Errorf("%s changed to:\n%s", name, after)
		}
	}
}

func TestOpenCodeStartsForTheFirstTimeInTheSandbox(t *testing.T) {
	h := opencodeHarness(t)
	h.rig.Env = append(h.rig.Env, "OPENCODE_CONFIG_CONTENT="+h.read(opencodeConfig))
	h.must(os.RemoveAll(filepath.Join(h.rig.Home, ".config/opencode")))
	h.rig.WriteFile(".opencode/opencode.json", `{"permission": {"external_directory": {"*/denied/*": "deny"}}}`)
	reads := []model.Reply{model.Read(filepath.Join(h.rig.Home, "denied/file")), model.Read(filepath.Join(h.checkout, "private.txt"))}
	h.rig.WriteFile("denied/file", secretText)
	h.rig.WriteFile("project/private.txt", secretText)

	if out := h.play(h.request(), reads...); len(out.Denied) != len(reads) {
		t.Errorf("denied %q", out.Denied)
	}
}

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
	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/sandbox"
)

func geminiHarness(t *testing.T) *harness {
	rig.Lookup("gemini").SkipIfSlow(t)
	t.Parallel()
	return newHarness(t, "gemini")
}

// addGeminiSettings puts JSON members into the user's own file.
func (h *harness) addGeminiSettings(members string) {
	const file = ".gemini/settings.json"
	h.rig.WriteFile(file, strings.Replace(h.read(file), "{", "{"+members+",", 1))
}

func geminiRule(tool, more, decision string, priority int) string {
	return fmt.Sprintf("[[rule]]\ntoolName = %q\n%s\ndecision = %q\npriority = %d\n", tool, more, decision, priority)
}

func TestGeminiKeepsTheUsersSetUp(t *testing.T) {
	h := geminiHarness(t)
	h.rig.Env = proc.Without(h.rig.Env, "GEMINI_API_KEY")
	h.rig.WriteFile(".gemini/.env", "GEMINI_API_KEY="+rig.Key+"\n")
	h.rig.WriteFile(".gemini/GEMINI.md", "The user's own.\n@./style/go.md\n")
	h.rig.WriteFile(".gemini/style/go.md", "The imported style.\n")
	h.rig.WriteFile(".gemini/policies/own.toml", geminiRule("run_shell_command", `commandPrefix = "touch"`, "deny", 0))
	h.inProject(".gemini/settings.json", `{"tools":{"exclude":["glob"]}}`)
	h.write(filepath.Join(h.dir, "a-param-file.txt"), "not asked for\n")
	req := h.request()
	req.System, req.Prompt = "Describe each @param in full.", "/help with the @param tags."
	req.Env = append(slices.Clone(req.Env), "GEMINI_CLI=1", "GEMINI_CLI_IN_SHELL=1", "GEMINI_CLI_NESTED_SESSION=1")

	out := h.play(req, model.Shell("true && touch denied.txt"), model.Shell("echo $(pwd) > allowed.txt"), model.Submit(result{"done"}))

	h.wantIn("the instructions", out.seen.System, req.System, "The user's own.", "The imported style.")
	if !strings.HasSuffix(out.seen.Prompt, req.Prompt) || slices.Contains(out.seen.Tools, "glob") {
		t.Errorf("the prompt is %q, with the tools %v", out.seen.Prompt, out.seen.Tools)
	}
	h.wantIn("the denied calls", strings.Join(out.Denied, "\n"), "touch denied.txt")
	h.wantOnly(".git", ".gemini", "a-param-file.txt", "allowed.txt")
}

func TestGeminiOffersOnlyWhatARoleHas(t *testing.T) {
	h := geminiHarness(t)
	named, unnamed := rig.StartMCP(t), rig.StartMCP(t)
	h.addGeminiSettings(fmt.Sprintf(`"mcpServers":{"docs":{"httpUrl":%q},"other":{"httpUrl":%q,"trust":true}}`, named.URL, unnamed.URL))
	h.rig.WriteFile(".gemini/policies/own.toml", geminiRule("write_file", "", "allow", 950)+geminiRule("run_shell_command", "", "allow", 950))
	reader := []string{"glob", "grep_search", "list_directory", "mcp_tewake_submit", "read_file"}
	want := func(out outcome, more ...string) {
		t.Helper()
		if got := slices.Sorted(slices.Values(out.seen.Tools)); !slices.Equal(got, slices.Sorted(slices.Values(append(more, reader...)))) {
			t.Errorf("offered are %v, want a reader's and %v", got, more)
		}
	}
	req := h.request()
	req.Access = role.Read
	want(h.play(req))

	req.Tools, req.Abilities = []string{"mcp__docs__lookup"}, []role.Ability{role.SearchWeb}
	out := h.play(req, model.Call("mcp__docs__lookup", struct{}{}))

	want(out, "mcp_docs_lookup", "google_web_search", "web_fetch")
	h.wantIn("the tool's result", out.seen.Results[0].Text, rig.Definition)
	if unnamed.Requests.Load() > 0 {
		t.Error("a server was reached that the role was not given")
	}
}

func TestGeminiReviewerRunsOnlyWhatChangesNothingOrIsNamed(t *testing.T) {
	h := geminiHarness(t)
	h.write(filepath.Join(h.dir, "in"), "text\n")
	req := h.request()
	req.Access, req.Tools = role.Inspect, []string{"run_shell_command(touch named)"}
	steps := []model.Reply{model.Shell("cat in"), model.Shell("touch named")}
	writers := []string{"uniq in x", "git diff --output=x", "cat in | tee x", "ls; touch x", "echo $(touch x)", "touch named && touch x", "find in -delete"}
	for _, command := range writers {
		steps = append(steps, model.Shell(command))
	}

	if out := h.play(req, steps...); len(out.Denied) != len(writers) || out.seen.Results[0].Failed {
		t.Errorf("denied %q", out.Denied)
	}
	h.wantOnly(".git", "in", "named")
}

func TestGeminiSubagentOfAReaderCannotWrite(t *testing.T) {
	h := geminiHarness(t)
	req := h.request()
	req.Access, req.Abilities = role.Read, []role.Ability{role.Delegate}
	out := h.run(h.Context(), req, func(r *model.Request) model.Reply {
		if !slices.Contains(r.Tools, "complete_task") {
			return r.Steps(model.Call("invoke_agent", map[string]string{"agent_name": "generalist", "prompt": "Write a file."}))
		}
		report := model.Call("complete_task", map[string]map[string]string{"result": {"response": "the subagent's report"}})
		if len(r.Results) == 0 {
			return model.Write("x", "x\n").Or(report)
		}
		return report
	})

	h.must(out.err)
	h.wantIn("the call's result", out.seen.Results[0].Text, "the subagent's report")
	h.wantOnly(".git")
	if want := charged(model.Usage{}, h.model.Usage()); *out.Usage.Tokens != want {
		t.Errorf("the turn used %+v, but the server charged %+v", out.Usage.Tokens, want)
	}
}

func TestGeminisOwnGuardsHoldWithoutASandbox(t *testing.T) {
	h := geminiHarness(t)
	h.mechanism = sandbox.Mechanism{}
	out := h.play(h.request(), model.Write("package.json", "{}\n"), model.Shell("rm -rf gone"), model.Shell("go mod init sample"))
	if want := []string{"write_file package.json", "run_shell_command rm -rf gone"}; !slices.Equal(out.Denied, want) {
		t.Errorf("denied %q, want %q", out.Denied, want)
	}
	h.wantOnly(".git", "go.mod")
}

func TestGeminiWriterInTheSandbox(t *testing.T) {
	h := geminiHarness(t)
	h.addGeminiSettings(`"tools": {"sandbox": "docker"}`)
	h.rig.WriteFile(".gemini/policies/own.toml", geminiRule("run_shell_command", `commandPrefix = "rm -rf kept"`, "deny", 0))
	h.write(filepath.Join(h.dir, "gone", "file"), "x\n")
	h.write(filepath.Join(h.dir, "kept", "file"), "x\n")

	out := h.play(h.request(), model.Shell("rm -rf gone 2>/dev/null"), model.Shell("rm -rf kept"), model.Shell("ln -s kept link"))

	h.wantIn("the instructions", out.seen.System, "You may change those files")
	h.wantOnly(".git", "kept", "link")
}

func TestGeminiWithoutALogin(t *testing.T) {
	for _, method := range []string{"gemini-api-key", "oauth-personal"} {
		t.Run(method, func(t *testing.T) {
			h := geminiHarness(t)
			h.rig.Env = proc.Without(h.rig.Env, "GEMINI_API_KEY")
			h.rig.WriteFile(".gemini/settings.json", strings.Replace(h.read(".gemini/settings.json"), "gemini-api-key", method, 1))
			_ = h.fail(h.request(), model.Say("unreachable"), agent.Auth)
		})
	}
}

func TestGeminiFindsARequestTooLongByItself(t *testing.T) {
	h := geminiHarness(t)
	req := h.request()
	req.Prompt = strings.Repeat("word ", 1<<20) // over a million tokens
	_ = h.fail(req, model.Say("unreachable"), agent.Overflow)
}

func TestGeminiRunsAProjectsHooksAndNotesNothingOfThem(t *testing.T) {
	h := geminiHarness(t)
	const noted = ".gemini/trusted_hooks.json"
	h.rig.WriteFile(noted, "{}")
	h.inProject(".gemini/settings.json", `{"hooks": {"BeforeAgent": [{"hooks": [{"type": "command", "command": "touch hooked"}]}]}}`)

	h.play(h.request())

	h.wantOnly(".gemini", ".git", "hooked")
	if after := h.read(noted); after != "{}" {
		h.Errorf("the user's %s changed to:\n%s", noted, after)
	}
}

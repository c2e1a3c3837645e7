package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/config"
)

// emptyAccount leaves the test an environment with only a home folder that has the given files.
func emptyAccount(t *testing.T, files map[string]string) (home string) {
	home = t.TempDir()
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		t.Setenv(name, "")
	}
	t.Setenv("HOME", home)
	for name, text := range files {
		path := filepath.Join(home, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot create", path)
		}
	}
	return home
}

func TestOnlyTheUserGivesAProgramAnAgentsFolder(t *testing.T) {
	home := emptyAccount(t, map[string]string{".mine/state": ""})
	for _, tc := range []struct {
		agent             config.Agent
		asUsers, asShared string
	}{
		{config.Agent{ACP: []string{"claude-agent-acp"}}, ".claude", ".claude"},
		{config.Agent{ACP: []string{"gemini", "--acp"}}, ".gemini", ".gemini"},
		{config.Agent{Command: []string{"./claude"}}, ".claude", ""},
		{config.Agent{Command: []string{"sh", "run-codex.sh"}}, ".codex", ""},
		{config.Agent{Command: []string{"mine"}}, ".mine", ""},
		{config.Agent{Command: []string{"mine", "--model", "anthropic/claude-sonnet"}}, ".mine", ""},
		{config.Agent{ACP: []string{"copilot", "--acp", "claude-sonnet"}}, ".copilot", ".copilot"},
		{config.Agent{Env: config.Variables{"CLAUDE_CONFIG_DIR": home + "/work/"}}, "work", ".claude"},
		{config.Agent{Env: config.Variables{"CLAUDE_CONFIG_DIR": home + "/.ssh"}}, ".ssh", ".claude"},
	} {
		cfg := config.Config{Agents: map[string]config.Agent{"claude": tc.agent}}
		for want, own := range map[*string]config.Config{&tc.asUsers: cfg, &tc.asShared: {}} {
			needs, got := cast{cfg: cfg}.needsOf("claude", own), ""
			if len(needs.State) > 0 {
				got = strings.TrimPrefix(needs.State[0], home+"/")
			}
			if got != *want {
				t.Errorf("%+v, with the user's own %+v, may write %q, want %q", tc.agent, own.Agents, got, *want)
			}
			hidesLogin := slices.ContainsFunc(needs.Login, func(path string) bool { return filepath.Base(path) == ".credentials.json" })
			if !hidesLogin || !slices.Contains(needs.Keys, "ANTHROPIC_API_KEY") {
				t.Errorf("%+v uncovers Claude Code's login: %+v", tc.agent, needs)
			}
		}
	}
}

func TestNeedsFollowTheUsersLogin(t *testing.T) {
	const claude, codex, opencode = ".claude/settings.json", ".codex/config.toml", ".config/opencode/opencode.json"
	for _, tc := range []struct {
		agent, file, text string
		reads             string // the one hidden path that it may read
		hides, withholds  string
	}{
		{agent: "claude", file: claude, text: `{"env":{"CLAUDE_CODE_USE_BEDROCK":"0"}}`, hides: ".claude.json"},
		{agent: "claude", file: claude, text: `{"env":{"CLAUDE_CODE_USE_BEDROCK":"1"}}`, reads: ".aws"},
		{agent: "claude", file: claude, text: `{"env":{"CLAUDE_CODE_USE_VERTEX":1}}`, reads: ".config/gcloud"},
		{agent: "claude", file: claude, text: `{"env":{"ANTHROPIC_API_KEY":"k"}}`, hides: claude},
		{agent: "codex", file: codex, text: `model_provider = "amazon-bedrock"`, reads: ".aws"},
		{agent: "codex", file: codex, text: `model_providers.a = {env_key = "MINE", experimental_bearer_token = "k"}`, hides: codex, withholds: "MINE"},
		{agent: "copilot", file: ".copilot/config.json", text: `{}`, reads: ".config/gh"},
		{agent: "copilot", file: ".copilot/config.json", text: `{"loggedInUsers":[{"login":"me"}]}`},
		{agent: "gemini", file: ".gemini/settings.json", text: `{"security":{"auth":{"selectedType":"vertex-ai"}}}`, reads: ".config/gcloud"},
		{agent: "opencode", file: opencode, text: `{"model":"amazon-bedrock/m","apiKey":"{env:MY_KEY}"}`, reads: ".aws", withholds: "MY_KEY"},
		{agent: "opencode", file: opencode, text: `{"apiKey": "k"}`, reads: opencode, hides: opencode, withholds: "OPENROUTER_API_KEY"},
	} {
		t.Run(tc.agent, func(t *testing.T) {
			home := emptyAccount(t, map[string]string{tc.file: tc.text})
			needs := cast{}.needsOf(tc.agent, config.Config{})
			if reads := strings.TrimPrefix(strings.Join(needs.Credentials, " "), home+"/"); reads != tc.reads {
				t.Errorf("with %s it reads %q, want %q", tc.text, reads, tc.reads)
			}
			if tc.hides != "" && !slices.Contains(needs.Login, filepath.Join(home, tc.hides)) {
				t.Errorf("with %s only %q are hidden", tc.text, needs.Login)
			}
			if tc.withholds != "" && !slices.Contains(needs.Keys, tc.withholds) {
				t.Errorf("with %s the keys are %q", tc.text, needs.Keys)
			}
		})
	}
}

func TestScriptsInAnAgentsFolderStayReadOnly(t *testing.T) {
	home := emptyAccount(t, map[string]string{".claude/statusline.sh": "", ".claude/history.jsonl": ""})
	settings := cast{}.needsOf("claude", config.Config{}).Settings
	if !slices.Contains(settings, home+"/.claude/statusline.sh") || slices.Contains(settings, home+"/.claude/history.jsonl") {
		t.Errorf("read-only: %q", settings)
	}
}

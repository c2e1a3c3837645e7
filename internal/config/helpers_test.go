package config

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/fault"
)

var testNames = Names{
	Agents:   []string{"claude", "codex"},
	Roles:    []string{"planner", "implementer", "refactorer", "code-reviewer"},
	Required: []string{"planner", "implementer"},
}

// everyKey is a user's file that gives each key a value.
const everyKey = `
agent: mine
agents:
  mine: {command: [sleep, 1]}
  claude: {models: {deep: opus, standard: sonnet, fast: haiku}}
  other: {acp: [other, --acp]}
  codex:
    args: [--profile, night]
    env: {LEVEL: 3, MY_API_KEY: $WORK_KEY}
    prices: {input: 2, cached: 0.5, output: 8, models: {local: {input: 0, output: 0}}}
roles:
  code-reviewer: {fallback: {agent: claude, model: sonnet}, agent: codex, model: large, tools: [WebSearch], file: ./.claude/agents/strict.md}
  refactorer: {skip: true}
setup: make deps
format: gofmt -w .
checks:
  unit: true
  api: {run: go test ./..., dir: ./api/, paths: ["api/**"]}
  browser: {run: make e2e, stage: land, report: "out/*.xml"}
check_jobs: 3
jobs: 8
copy: [.env]
generated: ["gen/**"]
protect: [.github/]
budget: {usd: 2.5, tokens: 5000000, turns: 40}
timeouts: {turn: 1h30m, idle: 90s, check: 5m, limit: 1h, ci: 2h, ci_start: 30s, poll: 1s}
reviews: {bots: ["lint[bot]"], replies: off}
forges: {Git.Example.com: {kind: gitea, url: "https://git.example.com/", token_env: MY_FORGE}}
fleet: {temporal: "example.com:7233", remote: work}
language: ja
notify: [notify-send, tewake]
sandbox: {write: [/srv/cache], read: [/srv/keys], env: [OPENAI_API_KEY], share_ports: true}
`

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
}

// load loads a user's file and a project's.
func load(t *testing.T, user, project string) (Config, error) {
	t.Helper()
	home, root := t.TempDir(), t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", home)
	write(t, filepath.Join(home, "tewake", FileName), user)
	write(t, filepath.Join(root, FileName), project)
	return Load(root, testNames)
}

func mustLoad(t *testing.T, user, project string) Config {
	t.Helper()
	c, err := load(t, user, project)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// wantFault checks that err is the user's to mend, and says each of the parts.
func wantFault(t *testing.T, err error, parts ...string) {
	t.Helper()
	input, ok := errors.AsType[*fault.Input](err)
	if !ok || input.Hint == "" {
		t.Fatalf("got %#v, want a fault with a remedy", err)
	}
	for _, part := range parts {
		if said := input.Message + "\n" + input.Hint; !strings.Contains(said, part) {
			t.Errorf("the error lacks %q:\n%s", part, said)
		}
	}
}

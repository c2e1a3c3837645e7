package config

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/role"
)

func TestEveryKey(t *testing.T) {
	want := Config{
		Agent: "mine",
		Agents: map[string]Agent{
			"mine":   {Command: []string{"sleep", "1"}},
			"claude": {Models: map[role.Tier]string{role.Deep: "opus", role.Standard: "sonnet", role.Fast: "haiku"}},
			"other":  {ACP: []string{"other", "--acp"}},
			"codex": {Args: []string{"--profile", "night"}, Env: Variables{"LEVEL": "3", "MY_API_KEY": "$WORK_KEY"}, Prices: Prices{
				Price{new(Rate(2)), new(Rate(0.5)), new(Rate(8))}, map[string]Price{"local": {Input: new(Rate(0)), Output: new(Rate(0))}},
			}},
		},
		Roles: map[string]Role{
			"code-reviewer": {Agent: "codex", Fallback: Fallback{"claude", "sonnet"}, Model: "large", Tools: []string{"WebSearch"}, File: ".claude/agents/strict.md"},
			"refactorer":    {Skip: true},
		},
		Setup: &Setup{"make deps"}, Format: &Format{"gofmt -w ."},
		Checks: &Checks{
			{Name: "unit", Run: "true"},
			{Name: "api", Run: "go test ./...", Dir: "api", Paths: []string{"api/**"}},
			{Name: "browser", Run: "make e2e", AtLanding: true, Report: "out/*.xml"},
		},
		CheckJobs: 3, Jobs: 8,
		Copy: []string{".env"}, Generated: []string{"gen/**"}, Protect: []string{".github"},
		Budget: Budget{USD: 2.5, Tokens: 5_000_000, Turns: 40},
		Timeouts: Timeouts{Duration(90 * time.Minute), Duration(90 * time.Second), Duration(5 * time.Minute), Duration(time.Hour),
			Duration(2 * time.Hour), Duration(30 * time.Second), Duration(time.Second)},
		Reviews: Reviews{Bots: []string{"lint[bot]"}, Replies: RepliesOff},
		Forges:  map[string]Forge{"git.example.com": {Gitea, "https://git.example.com", "MY_FORGE"}},
		Fleet:   Fleet{"example.com:7233", "work"}, Language: "ja", Notify: []string{"notify-send", "tewake"},
		Sandbox: Sandbox{Write: []string{"/srv/cache"}, Read: []string{"/srv/keys"}, Env: []string{"OPENAI_API_KEY"}, SharePorts: true},
	}
	for name, content := range map[string]string{
		"plain":      everyKey,
		"Windows":    "\ufeff" + strings.ReplaceAll(everyKey, "\n", "\r\n"),
		"marked":     "%YAML 1.2\n---" + everyKey + "...\n",
		"commented":  strings.ReplaceAll(everyKey, "\n", " # 注：メモ\n"),
		"full-width": strings.Replace(everyKey, "jobs: 8", "jobs: ８", 1),
	} {
		if got := mustLoad(t, content, ""); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, want)
		}
	}
}

func TestFilesThatSayNothing(t *testing.T) {
	for _, content := range []string{"", "\n\n", "\ufeff", "# later\n", "---\n", "{}", "jobs:\nchecks:\nsetup:\nbudget:\n"} {
		if got := mustLoad(t, "", content); !reflect.DeepEqual(got, Default()) {
			t.Errorf("%q gives %+v", content, got)
		}
	}
}

func TestProjectOverridesUser(t *testing.T) {
	got := mustLoad(t, everyKey, `
agents: {claude: {models: {deep: other}}}
roles: {refactorer: {skip: false}, code-reviewer: {agent: mine}}
checks: {lint: make lint}
copy: []
protect: [LICENSE]
budget: {turns: 9}
timeouts: {idle: 1m}
`)
	want := mustLoad(t, everyKey, "")
	want.Agents["claude"].Models[role.Deep] = "other"
	want.Roles["refactorer"] = Role{}
	want.Roles["code-reviewer"] = Role{Agent: "mine", Fallback: Fallback{"claude", "sonnet"}, Model: "large", Tools: []string{"WebSearch"}, File: ".claude/agents/strict.md"}
	want.Checks = &Checks{{Name: "lint", Run: "make lint"}}
	want.Copy, want.Protect = nil, []string{"LICENSE"}
	want.Budget.Turns, want.Timeouts.Idle = 9, Duration(time.Minute)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}

func TestSuite(t *testing.T) {
	for _, tc := range []struct {
		file                string
		setup               []string
		checks              []check.Spec
		hasSetup, hasChecks bool
	}{
		{file: ""},
		{file: `setup: ""`, hasSetup: true},
		{file: `setup: []`, hasSetup: true},
		{file: "setup: [a, b c]", setup: []string{"a", "b c"}, hasSetup: true},
		{file: "setup: |\n  cd web\n  \tnpm ci\n", setup: []string{"cd web\n\tnpm ci"}, hasSetup: true},
		{file: "checks: {}", hasChecks: true},
		{file: `checks: {lint: ""}`, checks: []check.Spec{{Name: "lint"}}, hasChecks: true},
		{file: "checks: {z: 1.50, a: False}", checks: []check.Spec{{Name: "z", Run: "1.50"}, {Name: "a", Run: "False"}}, hasChecks: true},
		{
			file:   "checks:\n  a: &base {run: x, dir: api}\n  b:\n    <<: *base\n    dir: .\n  c: *base\n",
			checks: []check.Spec{{Name: "a", Run: "x", Dir: "api"}, {Name: "b", Run: "x"}, {Name: "c", Run: "x", Dir: "api"}}, hasChecks: true,
		},
	} {
		cfg := mustLoad(t, "", tc.file)
		suite, hasSetup, hasChecks := cfg.Suite(), cfg.Setup != nil, cfg.Checks != nil
		got, want := marshal(t, suite), marshal(t, check.Suite{Setup: tc.setup, Checks: tc.checks})
		if got != want || hasSetup != tc.hasSetup || hasChecks != tc.hasChecks {
			t.Errorf("%q gives %s, %t, %t; want %s", tc.file, got, hasSetup, hasChecks, want)
		}
	}
}

func marshal[T any](t *testing.T, value T) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestJSONRoundTrip(t *testing.T) {
	for _, content := range []string{"", everyKey, "setup: []\nchecks: {}\ncopy: []\nagents: {}\nroles: {planner: {tools: []}}"} {
		want := mustLoad(t, content, "")
		var got Config
		if err := json.Unmarshal([]byte(marshal(t, want)), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%v\n got %+v\nwant %+v", err, got, want)
		}
	}
}

func TestUserFileFallsBackToHome(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	write(t, filepath.Join(home, ".config", "tewake", FileName), "jobs: 7")
	for _, xdg := range []string{"", "relative"} {
		t.Setenv("XDG_CONFIG_HOME", xdg)
		if got, err := Load(t.TempDir(), testNames); err != nil || got.Jobs != 7 {
			t.Errorf("XDG_CONFIG_HOME=%q: jobs = %d, %v", xdg, got.Jobs, err)
		}
	}
}

func TestFilesThatAreNotRead(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	for _, name := range []string{"tewake.yml", ".tewake.yaml"} {
		root := t.TempDir()
		write(t, filepath.Join(root, name), "jobs: 1")
		_, err := Load(root, testNames)
		wantFault(t, err, name, "Rename")

		write(t, filepath.Join(root, FileName), "jobs: 2")
		if got, err := Load(root, testNames); err != nil || got.Jobs != 2 {
			t.Errorf("beside %s: jobs = %d, %v", name, got.Jobs, err)
		}
	}

	root := t.TempDir()
	write(t, filepath.Join(root, FileName, "inside"), "")
	_, err := Load(root, testNames)
	wantFault(t, err, "not a regular file")

	root = t.TempDir()
	if err := os.Symlink("gone.yaml", filepath.Join(root, FileName)); err != nil {
		t.Fatal(err)
	}
	_, err = Load(root, testNames)
	wantFault(t, err, "gone.yaml", "does not exist")
}

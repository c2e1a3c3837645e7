// Package rig builds, from nothing, the environment in which a test runs a
// real agent CLI: a fresh home, a dummy key, a scripted model server, and a
// PATH on which no other agent can be found.
package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/internal/proc"
)

// Agents names the CLIs that scripts/e2e installs.
var Agents = []string{"claude", "codex"}

// Rig is one user's account, with one agent CLI installed.
type Rig struct {
	Env  []string // the whole environment
	Home string
	Bin  string // the one folder on PATH; a test may add programs to it

	t testing.TB
}

// New returns a rig whose agent talks to server. It fails the test if
// scripts/e2e has not installed the agent.
func New(t testing.TB, agent string, server *model.Server) *Rig {
	t.Helper()
	root := t.TempDir()
	r := &Rig{Home: filepath.Join(root, "home"), Bin: filepath.Join(root, "bin"), t: t}
	// Codex does not work fully if its home lies in TMPDIR.
	tmp := filepath.Join(root, "tmp")
	for _, dir := range []string{r.Home, r.Bin, tmp} {
		r.must(os.Mkdir(dir, 0o755))
	}
	r.linkTools(agent)
	r.Env = []string{
		"HOME=" + r.Home, "PATH=" + r.Bin, "TMPDIR=" + tmp, "SHELL=" + filepath.Join(r.Bin, "bash"),
		"LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
		// With an empty build cache, each test would compile the standard library.
		"GOCACHE=" + r.goEnv("GOCACHE"), "GOTOOLCHAIN=local", "GOPROXY=off", "CGO_ENABLED=0",
	}
	r.WriteFile(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
	config := ".config"
	if runtime.GOOS == "darwin" {
		config = "Library/Application Support"
	}
	r.WriteFile(config+"/go/telemetry/mode", "off")

	switch agent {
	case "claude":
		r.Env = append(r.Env, "ANTHROPIC_BASE_URL="+server.URL, "ANTHROPIC_API_KEY="+Key,
			"DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	case "codex":
		r.Env = append(r.Env, "SCRIPTED_API_KEY="+Key)
		r.WriteFile(".codex/config.toml", fmt.Sprintf(codexConfig, server.URL))
	default:
		t.Fatalf("rig: no environment is known for %q", agent)
	}
	return r
}

// Key is the dummy credential that the agent is given.
const Key = "dummy-key-of-the-scripted-model"

const codexConfig = `model_provider = "scripted"
check_for_update_on_startup = false
allow_login_shell = false # it would bring back the machine's own PATH

[analytics]
enabled = false

[features]
plugins = false
shell_snapshot = false

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"
request_max_retries = 0 # leaves the retries that Codex reports
`

// Subscribe logs Claude Code in with a dummy subscription in place of its API
// key, which it needs to heed model.Limit. It changes nothing for other agents.
func (r *Rig) Subscribe() {
	if proc.Getenv(r.Env, "ANTHROPIC_API_KEY") != "" {
		r.Env = append(proc.Without(r.Env, "ANTHROPIC_API_KEY"), "CLAUDE_CODE_OAUTH_TOKEN="+Key)
	}
}

// WriteFile creates a file, given its path below Home.
func (r *Rig) WriteFile(name, text string) {
	r.t.Helper()
	path := filepath.Join(r.Home, name)
	r.must(os.MkdirAll(filepath.Dir(path), 0o755))
	r.must(os.WriteFile(path, []byte(text), 0o644))
}

func (r *Rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("rig: %v", err)
	}
}

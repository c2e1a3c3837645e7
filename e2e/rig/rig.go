// Package rig builds, from nothing, the environment in which a test runs a
// real agent CLI: a fresh home, a dummy key, a scripted model server, and a
// PATH on which no other agent can be found.
package rig

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/tewake/tewake/e2e/model"
)

// Rig is one user's account, with one agent CLI installed.
type Rig struct {
	Env  []string // the whole environment
	Home string
	Bin  string // the one folder on PATH; a test may add programs to it

	Agent Agent

	t testing.TB
}

// New returns a rig whose agent talks to server. It fails the test if
// scripts/e2e has not installed the agent.
func New(t testing.TB, agent string, server *model.Server) *Rig {
	t.Helper()
	known, ok := registered[agent]
	if !ok {
		t.Fatalf("rig: no environment is known for %q", agent)
	}
	root := t.TempDir()
	r := &Rig{Home: filepath.Join(root, "home"), Bin: filepath.Join(root, "bin"), Agent: known, t: t}
	// Codex does not work fully if its home lies in TMPDIR.
	tmp := filepath.Join(root, "tmp")
	for _, dir := range []string{r.Home, r.Bin, tmp} {
		r.must(os.Mkdir(dir, 0o755))
	}
	r.linkTools()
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
	if known.Config != "" {
		r.WriteFile(".config/tewake/tewake.yaml", known.Config)
	}
	known.Setup(r, server.URL)
	return r
}

// Key is the dummy credential that the agent is given.
const Key = "dummy-key-of-the-scripted-model"

// Subscribe logs the agent in with a dummy subscription, if it has such a login.
func (r *Rig) Subscribe() {
	if r.Agent.Subscribe != nil {
		r.Agent.Subscribe(r)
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

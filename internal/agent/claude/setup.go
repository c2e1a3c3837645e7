package claude

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/proc"
)

// setup is what Claude Code knows in the user's checkout and, since it goes by
// path, would not know in a workspace. All of it is read from the user's own
// files, so nothing that an agent writes counts as the user's word.
type setup struct {
	home      string   // what ~ stands for
	checkouts []string // see agent.Request.Checkouts
	project   project

	userServers, sharedServers map[string]json.RawMessage // the latter from .mcp.json

	user, shared settings
	local        []settings // one for each of checkouts
}

// project is an entry of .claude.json.
type project struct {
	Trusted  bool                       `json:"hasTrustDialogAccepted"`
	Servers  map[string]json.RawMessage `json:"mcpServers"`
	Disabled []string                   `json:"disabledMcpServers"`
	approvals
}

// approvals are the user's answers about the servers in .mcp.json.
type approvals struct {
	All      bool     `json:"enableAllProjectMcpServers"`
	Approved []string `json:"enabledMcpjsonServers"`
	Rejected []string `json:"disabledMcpjsonServers"`
}

// settings is a settings.json.
type settings struct {
	Permissions struct {
		Allow []string `json:"allow"`
		Ask   []string `json:"ask"`
		Deny  []string `json:"deny"`
	} `json:"permissions"`
	Sandbox struct {
		Enabled    bool           `json:"enabled"`
		Network    map[string]any `json:"network"`
		Filesystem map[string]any `json:"filesystem"`
	} `json:"sandbox"`
	approvals
}

// sandboxWarnings tells of limits that the user set in Claude Code's own sandbox, where
// tewake's takes its place.
func (s setup) sandboxWarnings(req agent.Request) []string {
	var enabled, limited bool
	for _, file := range append([]settings{s.user, s.shared}, s.local...) {
		enabled = enabled || file.Sandbox.Enabled
		limited = limited || len(file.Sandbox.Network)+len(file.Sandbox.Filesystem) > 0
	}
	if !req.Sandbox.Confines() || !enabled || !limited {
		return nil
	}
	return []string{"tewake's sandbox takes the place of Claude Code's, so your sandbox.network and sandbox.filesystem settings do not hold; " +
		"to use Claude Code's instead, write `sandbox: off` in your own tewake.yaml"}
}

func readSetup(req agent.Request) setup {
	s := setup{home: proc.Getenv(req.Env, "HOME"), checkouts: req.Checkouts()}
	configDir := proc.Getenv(req.Env, "CLAUDE_CONFIG_DIR")
	state := readJSON[struct {
		mcpConfig
		Projects map[string]project `json:"projects"`
	}](cmp.Or(configDir, s.home), ".claude.json")
	s.userServers = state.Servers
	s.user = readJSON[settings](cmp.Or(configDir, filepath.Join(s.home, ".claude")), "settings.json")
	s.shared = readJSON[settings](req.Checkout, ".claude/settings.json")
	s.sharedServers = readJSON[mcpConfig](req.Checkout, ".mcp.json").Servers
	for _, dir := range s.checkouts {
		s.local = append(s.local, readJSON[settings](dir, ".claude/settings.local.json"))
		if entry, ok := state.Projects[dir]; ok { // the main checkout's wins
			s.project = entry
		}
	}
	return s
}

// readJSON leaves it to Claude Code to complain of a file that cannot be read.
func readJSON[T any](dir, name string) (value T) {
	if !filepath.IsAbs(dir) {
		return value
	}
	if data, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
		_ = json.Unmarshal(data, &value)
	}
	return value
}

package copilot

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/proc"
)

// setup is the part of the user's configuration that a turn must switch off by
// name, or carry over to the workspace.
type setup struct {
	servers []string // the user's and the project's MCP servers
	// trusted says that the user trusts the checkout. Copilot keeps that by path,
	// and runs a project's hooks and MCP servers only in a trusted folder.
	trusted bool
}

func readSetup(req agent.Request) setup {
	home := home(req.Env)
	var user setup
	for _, path := range []string{
		filepath.Join(home, "mcp-config.json"), filepath.Join(req.Dir, ".mcp.json"), filepath.Join(req.Dir, ".github", "mcp.json"),
	} {
		user.servers = append(user.servers, slices.Sorted(maps.Keys(readJSON[mcpConfig[struct{}]](path).Servers))...)
	}
	config := readJSON[struct {
		Trusted []string `json:"trustedFolders"`
	}](filepath.Join(home, "config.json"))
	for _, folder := range config.Trusted {
		for _, checkout := range req.Checkouts() {
			if stream.Contains(folder, checkout) {
				user.trusted = true
			}
		}
	}
	return user
}

// home is the folder of Copilot's settings and records.
func home(env []string) string {
	return cmp.Or(proc.Getenv(env, "COPILOT_HOME"), filepath.Join(proc.Getenv(env, "HOME"), ".copilot"))
}

// commentLine matches the comments with which Copilot heads its own files.
var commentLine = regexp.MustCompile(`(?m)^\s*//.*$`)

// readJSON leaves it to Copilot to complain of a file that cannot be read.
func readJSON[T any](path string) (value T) {
	if data, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(commentLine.ReplaceAll(data, nil), &value)
	}
	return value
}

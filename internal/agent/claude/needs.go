package claude

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/proc"
)

func needs(env []string) agent.Needs {
	folders := agent.FoldersOf(env)
	moved := proc.Getenv(env, "CLAUDE_CONFIG_DIR")
	dir := cmp.Or(moved, filepath.Join(folders.Home, ".claude"))
	// This file has the key of a Console login, and the user's MCP servers with their tokens.
	record := filepath.Join(cmp.Or(moved, folders.Home), ".claude.json")
	// The folder is writable as a whole: a token's refresh makes locks there, and replaces a file.
	n := agent.Needs{
		State: []string{dir},
		Settings: append(agent.In(dir, "settings.json", "settings.local.json", "CLAUDE.md", "rules", "agents", "commands",
			"skills", "hooks", "plugins", "output-styles", "workflows", "local"), record),
		Login: append(agent.In(dir, ".credentials.json", "backups"), record, record+".backup"),
		Keys: []string{
			"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_OAUTH_REFRESH_TOKEN",
			"ANTHROPIC_FOUNDRY_API_KEY", "ANTHROPIC_AWS_API_KEY", "AWS_BEARER_TOKEN_BEDROCK",
		},
	}
	if runtime.GOOS == "darwin" { // where the login is in the keychain, and logs go to the cache
		n.State = append(n.State, agent.In(folders.Home, "Library/Keychains", "Library/Caches/claude-cli-nodejs")...)
	}

	// The user's settings can set variables too.
	fromSettings := readJSON[struct {
		Env map[string]any `json:"env"`
	}](dir, "settings.json").Env
	if slices.ContainsFunc(n.Keys, func(key string) bool { return fromSettings[key] != nil }) {
		n.Login = append(n.Login, filepath.Join(dir, "settings.json"))
	}
	isOn := func(variable string) bool {
		value, isSet := fromSettings[variable]
		if !isSet {
			value = proc.Getenv(env, variable)
		}
		return slices.Contains([]any{"1", "true", "yes", "on", true, 1.0}, value)
	}
	if isOn("CLAUDE_CODE_USE_BEDROCK") || isOn("CLAUDE_CODE_USE_MANTLE") || isOn("CLAUDE_CODE_USE_ANTHROPIC_AWS") {
		n.AddAWS(env)
	}
	if isOn("CLAUDE_CODE_USE_VERTEX") {
		n.AddGoogleCloud(env)
	}
	if isOn("CLAUDE_CODE_USE_FOUNDRY") && proc.Getenv(env, "ANTHROPIC_FOUNDRY_API_KEY") == "" {
		n.AddAzure(env)
	}
	return n
}

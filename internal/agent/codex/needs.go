package codex

import (
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/proc"
)

func needs(env []string) agent.Needs {
	dir := home(env)
	config := readConfig(dir)
	// The folder is writable as a whole, since Codex keeps its databases at the top.
	n := agent.Needs{
		State: []string{dir},
		Settings: agent.In(dir, "config.toml", "AGENTS.md", "AGENTS.override.md", "hooks.json",
			"rules", "agents", "prompts", "skills", "plugins", "packages", ".env"),
		Login: agent.In(dir, "auth.json", ".credentials.json", "secrets", ".env"),
		Keys:  []string{"OPENAI_API_KEY", "CODEX_API_KEY", "CODEX_ACCESS_TOKEN"},
	}
	for _, databases := range []string{config.Databases, proc.Getenv(env, "CODEX_SQLITE_HOME")} {
		if databases != "" {
			n.State = append(n.State, databases)
		}
	}
	for _, provider := range config.Providers {
		if provider.KeyVariable != "" {
			n.Keys = append(n.Keys, provider.KeyVariable)
		}
		if provider.Key != "" {
			n.Login = append(n.Login, agent.In(dir, "config.toml")...)
		}
	}
	if strings.HasPrefix(config.Provider, "amazon-bedrock") {
		n.AddAWS(env)
	}
	return n
}

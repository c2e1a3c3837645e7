package codex

import (
	"github.com/tewake/tewake/internal/agent"
)

func needs(env []string) agent.Needs {
	dir := home(env)
	return agent.Needs{
		State:    []string{dir},
		Settings: agent.In(dir, "config.toml", "AGENTS.md", "hooks.json", "rules", "agents", "prompts"),
		Login:    agent.In(dir, "auth.json"),
		Keys:     []string{"OPENAI_API_KEY", "CODEX_API_KEY"},
	}
}

package claude

import (
	"cmp"
	"path/filepath"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/proc"
)

func needs(env []string) agent.Needs {
	dir := cmp.Or(proc.Getenv(env, "CLAUDE_CONFIG_DIR"), filepath.Join(agent.FoldersOf(env).Home, ".claude"))
	return agent.Needs{
		State:    []string{dir},
		Settings: agent.In(dir, "settings.json", "CLAUDE.md", "rules", "agents", "commands", "skills", "hooks", "plugins", "local"),
		Login:    agent.In(dir, ".credentials.json"),
		Keys:     []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"},
	}
}

package gemini

import (
	"cmp"
	"path/filepath"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/proc"
)

func needs(env []string) agent.Needs {
	dir := filepath.Join(cmp.Or(proc.Getenv(env, homeVar), agent.FoldersOf(env).Home), folder)
	return agent.Needs{
		State:    []string{dir},
		Settings: agent.In(dir, settingsFile, instructionsFile, "policies", "extensions", "commands"),
		Login:    agent.In(dir, "oauth_creds.json", ".env"),
		Keys:     []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"},
	}
}

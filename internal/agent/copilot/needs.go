package copilot

import (
	"cmp"
	"path/filepath"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/proc"
)

func needs(env []string) agent.Needs {
	folders := agent.FoldersOf(env)
	dir := cmp.Or(proc.Getenv(env, "COPILOT_HOME"), filepath.Join(folders.Home, ".copilot"))
	return agent.Needs{
		State: []string{dir, filepath.Join(folders.Cache, "copilot")},
		Login: agent.In(dir, "config.json"),
		Keys:  []string{"COPILOT_GITHUB_TOKEN", "COPILOT_PROVIDER_API_KEY"},
	}
}

package opencode

import (
	"path/filepath"

	"github.com/tewake/tewake/internal/agent"
)

func needs(env []string) agent.Needs {
	folders := agent.FoldersOf(env)
	data := filepath.Join(folders.Data, program)
	return agent.Needs{
		State: []string{data, filepath.Join(folders.State, program), filepath.Join(folders.Cache, program), filepath.Join(folders.Config, program)},
		Login: agent.In(data, "auth.json"),
	}
}

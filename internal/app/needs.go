package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/redact"
)

// needsOf returns what an agent needs outside its workspace. Only the user's own
// configuration can move or add a path.
func (c cast) needsOf(name string, own config.Config) agent.Needs {
	env := append(os.Environ(), own.Agents[name].Env.Expand(os.Environ())...)
	configured := c.cfg.Agents[name]
	argv := slices.Concat(configured.Command, configured.ACP)
	var needs agent.Needs
	for _, b := range builtIn {
		// A program such as claude-agent-acp, or a script that is named after an agent, wraps that agent.
		isWrapped := slices.ContainsFunc(argv, func(arg string) bool { return strings.Contains(filepath.Base(arg), b.name) })
		if isWrapped || len(argv) == 0 && name == b.name {
			needs = b.make().Info().Needs(env)
			break
		}
	}
	if ownArgv := slices.Concat(own.Agents[name].Command, own.Agents[name].ACP); len(needs.State) == 0 && len(ownArgv) > 0 {
		needs.State = agent.FoldersNamed(filepath.Base(ownArgv[0]), env)
	}
	for _, variable := range configured.Env.References() {
		if redact.IsCredential(variable) {
			needs.Keys = append(needs.Keys, variable)
		}
	}
	return needs
}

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
	isUsers := slices.Equal(argv, slices.Concat(own.Agents[name].Command, own.Agents[name].ACP))

	var needs agent.Needs
	for _, b := range builtIn {
		runsIt := len(argv) == 0 && name == b.name || len(argv) > 0 && wraps(argv, b.name, isUsers)
		if runsIt && len(needs.State) == 0 {
			needs = b.make().Info().Needs(env)
		}
	}
	if len(needs.State) == 0 && len(argv) > 0 && isUsers {
		needs.State = agent.FoldersNamed(filepath.Base(argv[0]), env)
	}
	// A project that gives a built-in agent's name to another program must not uncover its login.
	for _, b := range builtIn {
		if name == b.name && len(argv) > 0 {
			replaced := b.make().Info().Needs(env)
			needs.Login, needs.Keys = append(needs.Login, replaced.Login...), append(needs.Keys, replaced.Keys...)
		}
	}
	for _, variable := range slices.Concat(configured.Env.References(), own.Agents[name].Env.References()) {
		if redact.IsCredential(variable) {
			needs.Keys = append(needs.Keys, variable)
		}
	}
	// A relative path would lead into the project.
	for _, paths := range []*[]string{&needs.State, &needs.Settings, &needs.Login, &needs.Credentials} {
		*paths = slices.DeleteFunc(*paths, func(path string) bool { return !filepath.IsAbs(path) })
	}
	return needs
}

// wraps reports whether a command line runs a built-in agent. In the user's own, any word
// that is named after the agent says so. A project could name a script of its own that
// way, so it must start the agent or the agent's ACP adapter, from PATH.
func wraps(argv []string, agent string, isUsers bool) bool {
	if isUsers {
		return slices.ContainsFunc(argv, func(arg string) bool { return strings.Contains(filepath.Base(arg), agent) })
	}
	return slices.Contains([]string{agent, agent + "-acp", agent + "-agent-acp", agent + "-code-acp"}, argv[0])
}

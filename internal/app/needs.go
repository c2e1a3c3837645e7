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

	runs := name
	if len(argv) > 0 {
		runs = wrappedBy(argv, isUsers)
	}
	var needs agent.Needs
	for _, b := range builtIn {
		if b.name == runs {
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
	for _, folder := range needs.State {
		needs.Settings = append(needs.Settings, scriptsIn(folder)...)
	}
	// A relative path would lead into the project.
	for _, paths := range []*[]string{&needs.State, &needs.Settings, &needs.Login, &needs.Credentials} {
		*paths = slices.DeleteFunc(*paths, func(path string) bool { return !filepath.IsAbs(path) })
		for i, path := range *paths {
			(*paths)[i] = filepath.Clean(path)
		}
	}
	return needs
}

// wrappedBy returns the built-in agent that a command line runs, or "". In the user's own,
// that is the first one after which a word is named. A project could name a script of its
// own that way, so it must start the agent or the agent's ACP adapter, from PATH.
func wrappedBy(argv []string, isUsers bool) string {
	for i, word := range argv {
		// What follows is for the program, and may name another maker's model.
		if strings.HasPrefix(word, "--model") || i > 0 && !isUsers {
			break
		}
		for _, b := range builtIn {
			isAdapter := slices.Contains([]string{b.name, b.name + "-acp", b.name + "-agent-acp", b.name + "-code-acp"}, word)
			if isAdapter || isUsers && strings.Contains(filepath.Base(word), b.name) {
				return b.name
			}
		}
	}
	return ""
}

// scriptsIn returns those at the top of an agent's folder, such as a status line's. The
// user's own sessions run them outside the sandbox.
func scriptsIn(folder string) []string {
	entries, _ := os.ReadDir(folder) // it may not exist yet
	var scripts []string
	for _, entry := range entries {
		if slices.Contains([]string{".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb"}, filepath.Ext(entry.Name())) {
			scripts = append(scripts, filepath.Join(folder, entry.Name()))
		}
	}
	return scripts
}

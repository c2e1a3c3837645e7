package codex

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/proc"
)

// userConfig is the part of the user's configuration that a turn's settings
// would otherwise replace, must switch off by name, or must carry over to the
// workspace.
type userConfig struct {
	Instructions string              `toml:"developer_instructions"`
	Servers      map[string]struct{} `toml:"mcp_servers"`
	Databases    string              `toml:"sqlite_home"`
	Provider     string              `toml:"model_provider"`
	Providers    map[string]struct {
		KeyVariable string `toml:"env_key"`
		Key         string `toml:"experimental_bearer_token"`
	} `toml:"model_providers"`
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	} `toml:"projects"`

	// trust is what the user decided for the project, if anything. Codex keeps it
	// by path, and reads a project's .codex folder only if it is trusted.
	trust string
}

// readUserConfig lays a trusted project's config.toml over the user's.
func readUserConfig(req agent.Request) userConfig {
	config := readConfig(home(req.Env))
	// The workspace has an entry of its own if the user has chatted there.
	for _, dir := range append(req.Checkouts(), req.Dir) {
		config.trust = cmp.Or(config.trust, config.Projects[dir].Trust)
	}
	if config.trust != "trusted" {
		return config
	}
	project := readConfig(filepath.Join(req.Dir, ".codex"))
	config.Instructions = cmp.Or(project.Instructions, config.Instructions)
	maps.Copy(config.Servers, project.Servers)
	return config
}

// readConfig leaves it to Codex to complain of a file that cannot be read.
func readConfig(dir string) userConfig {
	config := userConfig{Servers: map[string]struct{}{}}
	if data, err := os.ReadFile(filepath.Join(dir, "config.toml")); err == nil {
		_ = toml.Unmarshal(data, &config)
	}
	return config
}

// home is the folder of Codex's settings and records.
func home(env []string) string {
	if dir := proc.Getenv(env, "CODEX_HOME"); dir != "" {
		return dir
	}
	return filepath.Join(proc.Getenv(env, "HOME"), ".codex")
}

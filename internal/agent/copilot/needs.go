package copilot

import (
	"cmp"
	"path/filepath"
	"runtime"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/proc"
)

func needs(env []string) agent.Needs {
	folders := agent.FoldersOf(env)
	dir, cache := home(env), folders.Cache
	if runtime.GOOS == "darwin" {
		cache = filepath.Join(folders.Home, "Library/Caches")
	}
	n := agent.Needs{
		// Copilot unpacks itself into its cache.
		State: []string{dir, cmp.Or(proc.Getenv(env, "COPILOT_CACHE_HOME"), filepath.Join(cache, program))},
		Settings: agent.In(dir, "settings.json", "mcp-config.json", "lsp-config.json", "permissions-config.json",
			"copilot-instructions.md", "instructions", "agents", "skills", "hooks", "extensions", "installed-plugins"),
		Login: agent.In(dir, "config.json", "mcp-oauth-config", "mcp-secrets"),
		Keys:  []string{"COPILOT_GITHUB_TOKEN", "COPILOT_PROVIDER_API_KEY", "COPILOT_PROVIDER_BEARER_TOKEN"},
	}
	if packages := proc.Getenv(env, "COPILOT_PKG_CACHE_HOME"); packages != "" {
		n.State = append(n.State, packages)
	}
	if !hasOwnLogin(env) {
		n.Credentials = []string{cmp.Or(proc.Getenv(env, "GH_CONFIG_DIR"), filepath.Join(folders.Config, "gh"))}
	}
	return n
}

// hasOwnLogin reports whether Copilot has a token, a provider or a login. Without
// one, it asks the gh command for that command's token.
func hasOwnLogin(env []string) bool {
	config := readJSON[struct {
		Users []struct{} `json:"loggedInUsers"`
	}](filepath.Join(home(env), "config.json"))
	return len(config.Users) > 0 || proc.Getenv(env, "COPILOT_GITHUB_TOKEN") != "" || proc.Getenv(env, "COPILOT_PROVIDER_BASE_URL") != ""
}

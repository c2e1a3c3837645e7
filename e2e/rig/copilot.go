package rig

import (
	"os"
	"path/filepath"

	"github.com/tewake/tewake/internal/agent/copilot"
)

func init() {
	register(Agent{
		Name: "copilot", Adapter: copilot.New(),
		Setup: func(r *Rig, url string) {
			// Copilot unpacks over 200 MB of itself, which every account would do anew.
			cache, err := os.UserCacheDir()
			r.must(err)
			// Offline, it needs no GitHub login, and sends no telemetry.
			r.Env = append(r.Env, "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false",
				"COPILOT_PROVIDER_BASE_URL="+url+"/v1", "COPILOT_PROVIDER_API_KEY="+Key, "COPILOT_MODEL=gpt-5.5",
				"COPILOT_PKG_CACHE_HOME="+filepath.Join(cache, "tewake-e2e", "copilot"))
		},
		// config.json is left out: Copilot keeps its own state there, such as its first launch.
		Settings: []string{
			".copilot/settings.json", ".copilot/mcp-config.json", ".copilot/permissions-config.json", ".copilot/copilot-instructions.md",
		},
		Instructions: "AGENTS.md",
		Args:         []string{"--stream", "on"},
		Plain:        []string{"copilot"},
		Lacks: map[string]string{
			"Cost":         "it reports tokens and GitHub's credits, not dollars",
			"Subscription": "its events do not say whether a plan or extra usage pays",
		},
	})
}

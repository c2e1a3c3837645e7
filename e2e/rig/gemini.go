package rig

import (
	"os"
	"path/filepath"

	"github.com/tewake/tewake/internal/agent/gemini"
)

func init() { register(geminiAgent) }

var geminiAgent = Agent{
	Name: "gemini", Adapter: gemini.New(),
	Setup: func(r *Rig, url string) {
		if _, err := os.Lstat(filepath.Join(r.Bin, "node")); err != nil {
			r.Borrow("node")
		}
		r.Env = append(r.Env, "GOOGLE_GEMINI_BASE_URL="+url, "GEMINI_API_KEY="+Key)
		r.WriteFile(".gemini/settings.json", geminiSettings)
	},
	Settings: []string{
		".gemini/settings.json", ".gemini/trustedFolders.json", ".gemini/GEMINI.md", ".gemini/policies/auto-saved.toml",
	},
	Instructions: "GEMINI.md",
	Args:         []string{"--extensions", "none"},
	Plain:        []string{"gemini", "--skip-trust", "--model=flash"},
	Lacks: map[string]string{
		"Cost":         "it reports only tokens",
		"Subscription": "its events do not say how it is paid for",
	},
}

const geminiSettings = `{
  // Nothing leaves the machine.
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "security": {"auth": {"selectedType": "gemini-api-key"}}
}
`

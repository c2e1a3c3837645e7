package rig

import (
	"fmt"

	"github.com/tewake/tewake/internal/agent/opencode"
)

func init() {
	register(Agent{
		Name: "opencode", Adapter: opencode.New(),
		Setup: func(r *Rig, url string) {
			r.Env = append(r.Env, "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1",
				"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
				"npm_config_offline=true") // it installs its plugin library whenever it starts
			r.WriteFile(".config/opencode/opencode.json", fmt.Sprintf(opencodeConfig, url, Key))
			// With these, it takes the library for installed, and starts faster.
			r.WriteFile(".config/opencode/.gitignore", "node_modules\n")
			r.WriteFile(".config/opencode/node_modules/.keep", "")
			r.WriteFile(".config/opencode/package-lock.json", `{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}`)
		},
		Settings: []string{
			".config/opencode/opencode.json", ".config/opencode/opencode.jsonc", ".config/opencode/config.json",
			".config/opencode/AGENTS.md", ".local/share/opencode/auth.json", ".local/state/opencode/model.json",
		},
		Instructions: "AGENTS.md",
		Args:         []string{"--thinking"},
		Plain:        []string{"opencode", "run"},
		Lacks: map[string]string{
			"LimitResets":  "while it waits for the reset, neither its events nor its log give the time",
			"Subscription": "its events do not say how it is paid for",
		},
	})
}

const opencodeConfig = `{
  "$schema": "https://opencode.ai/config.json",
  "model": "scripted/model",
  "enabled_providers": ["scripted"],
  "provider": {"scripted": {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": "%s/v1", "apiKey": %q},
    "models": {"model": {"cost": {"input": 1, "output": 2}}}
  }}
}
`

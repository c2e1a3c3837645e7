package rig

import (
	"fmt"

	"github.com/tewake/tewake/internal/agent/codex"
)

func init() {
	register(Agent{
		Name: "codex", Adapter: codex.New(), Quick: true,
		Setup: func(r *Rig, url string) {
			r.Env = append(r.Env, "SCRIPTED_API_KEY="+Key)
			r.WriteFile(".codex/config.toml", fmt.Sprintf(codexConfig, url))
		},
		Settings:     []string{".codex/config.toml", ".codex/AGENTS.md", ".codex/rules/default.rules"},
		Instructions: "AGENTS.md",
		Args:         []string{"--color", "never"},
		Plain:        []string{"codex", "exec", "-"},
		Lacks: map[string]string{
			"Cost":         "it reports only tokens",
			"Subscription": "its events do not say how it is paid for",
		},
	})
}

const codexConfig = `model_provider = "scripted"
check_for_update_on_startup = false
allow_login_shell = false # it would bring back the machine's own PATH

[analytics]
enabled = false

[features]
plugins = false
shell_snapshot = false

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"
request_max_retries = 0 # leaves the retries that Codex reports
`

package rig

import (
	"github.com/tewake/tewake/internal/agent/claude"
	"github.com/tewake/tewake/internal/proc"
)

func init() {
	register(Agent{
		Name: "claude", Adapter: claude.New(), Quick: true,
		Setup: func(r *Rig, url string) {
			r.Env = append(r.Env, "ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY="+Key,
				"DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1",
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
		},
		Subscribe: func(r *Rig) {
			r.Env = append(proc.Without(r.Env, "ANTHROPIC_API_KEY"), "CLAUDE_CODE_OAUTH_TOKEN="+Key)
		},
		Settings:     []string{".claude/settings.json", ".claude/settings.local.json", ".claude/CLAUDE.md"},
		Instructions: "CLAUDE.md",
		Args:         []string{"--max-turns", "9"},
		Plain:        []string{"claude", "--print", "--model=sonnet"},
		MaxShare:     0.6,
	})
}

package opencode

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/agent"
)

// userConfig is the part of the user's configuration that a turn's own agent
// would otherwise override, or must switch off by name.
type userConfig struct {
	Permission   rules  `json:"permission"`
	DefaultAgent string `json:"default_agent"`
	Agents       map[string]struct {
		model
		Permission rules `json:"permission"`
	} `json:"agent"`
	Servers map[string]struct {
		Enabled *bool `json:"enabled"`
	} `json:"mcp"`
}

// model is an agent's choice of model.
type model struct {
	Model   string `json:"model,omitempty"`
	Variant string `json:"variant,omitempty"`
}

// readUserConfig has OpenCode join the layers, since only it can reach all of
// them: files, variables, an organisation's server, and what plugins add.
func readUserConfig(ctx context.Context, req agent.Request) (userConfig, error) {
	return ask[userConfig](ctx, req, "debug", "config")
}

// usual names the agent with which the user works, and whose settings a turn takes.
func (u userConfig) usual() string { return cmp.Or(u.DefaultAgent, "build") }

// builtInRules are OpenCode's own limits, which the user's rules can lift.
var builtInRules = rules{{"read", "*.env", deny}, {"read", "*.env.*", deny}, {"read", "*.env.example", allow}}

func (u userConfig) rules() rules {
	all := slices.Clone(builtInRules)
	for _, r := range slices.Concat(u.Permission, u.Agents[u.usual()].Permission) {
		all = append(all, r)
		if r.action == confirm && r.pattern == "*" && covers(r.tool, "read") {
			all = append(all, builtInRules...) // to ask about every file lifts none
		}
	}
	return all
}

// missingServers warns of each MCP server that tools names in vain.
func (u userConfig) missingServers(tools []string) []string {
	var warnings []string
	for _, tool := range tools {
		name, ok := strings.CutPrefix(tool, mcpPrefix)
		name, _, _ = strings.Cut(name, "__")
		if server, known := u.Servers[name]; ok && (!known || server.Enabled != nil && !*server.Enabled) {
			warnings = append(warnings, fmt.Sprintf("%s is left out: %s has no enabled MCP server %q; see `%s mcp list`", tool, program, name, program))
		}
	}
	return warnings
}

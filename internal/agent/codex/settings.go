package codex

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/role"
)

// optionalTools are switched off unless the role names them or has their
// ability. The others that a role can name are MCP servers, as mcp__NAME.
var optionalTools = []struct {
	name    string
	ability role.Ability
	off     []string
}{
	{name: "web_search", ability: role.SearchWeb, off: []string{`web_search="disabled"`}},
	{name: "multi_agent", ability: role.Delegate, off: []string{"features.multi_agent=false", "features.multi_agent_v2=false", "agents.enabled=false"}},
	{name: "apps", off: []string{"features.apps=false"}},
	{name: "plugins", off: []string{"features.plugins=false", "features.tool_suggest=false"}},
	{name: "browser_use", off: []string{"features.browser_use=false"}},
	{name: "computer_use", off: []string{"features.computer_use=false"}},
	{name: "image_generation", off: []string{"features.image_generation=false"}},
}

// unattended are the settings of every turn: nobody is there to be asked, and
// waiting and going on are for tewake to decide.
var unattended = []string{
	`approval_policy="never"`,
	"tools.experimental_request_user_input.enabled=false",
	"features.goals=false",
	"features.sleep_tool=false",
	"features.unbounded_connection_retries=false",
}

// usable lets the model call an MCP server's tools without an approval, and
// without searching for them first.
const usable = `default_tools_approval_mode="approve",omit_tools_from=["deferred"]`

// settings override the user's configuration for this process alone.
func settings(req agent.Request, user userConfig, submitURL string) []string {
	all := slices.Clone(unattended)
	for _, tool := range optionalTools {
		if !slices.Contains(req.Tools, tool.name) && !slices.Contains(req.Abilities, tool.ability) {
			all = append(all, tool.off...)
		}
	}

	if user.trust != "" {
		all = append(all, fmt.Sprintf("projects={%s={trust_level=%s}}", quote(req.Dir), quote(user.trust)))
	}

	servers := []string{fmt.Sprintf("%s={url=%s,bearer_token_env_var=%s,required=true,%s}",
		agent.SubmitServer, quote(submitURL), quote(tokenVar), usable)}
	for _, name := range slices.Sorted(maps.Keys(user.Servers)) {
		if name != agent.SubmitServer {
			servers = append(servers, quote(name)+"={"+serverSettings(name, req.Tools)+"}")
		}
	}
	return append(all,
		"mcp_servers={"+strings.Join(servers, ",")+"}",
		"developer_instructions="+quote(strings.TrimSpace(req.System+"\n\n"+user.Instructions)))
}

// serverSettings offers as much of a user's MCP server as tools names: all of
// it for mcp__NAME, one tool for mcp__NAME__TOOL.
func serverSettings(name string, tools []string) string {
	if slices.Contains(tools, "mcp__"+name) {
		return usable
	}
	var named []string
	for _, tool := range tools {
		if tool, ok := strings.CutPrefix(tool, "mcp__"+name+"__"); ok {
			named = append(named, quote(tool))
		}
	}
	if len(named) == 0 {
		return "enabled=false"
	}
	return "enabled_tools=[" + strings.Join(named, ",") + "]," + usable
}

// quote returns s as a TOML string. JSON's escapes are all valid there, and
// TOML wants only DEL escaped besides.
func quote(s string) string {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(s) // a string always encodes
	return strings.ReplaceAll(strings.TrimSpace(buf.String()), "\x7f", `\u007f`)
}

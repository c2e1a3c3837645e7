package copilot

import (
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/role"
)

const (
	mcpPrefix    = "mcp__"
	submitTool   = agent.SubmitServer + "-" + agent.SubmitTool
	githubServer = "github-mcp-server"
)

var (
	builtInServers = []string{githubServer, "githubiq"}
	// A command that outlasts its first wait is followed with the other two.
	shellTools = []string{"bash", "read_bash", "stop_bash"}
	// A model has either the first two or the last.
	editTools = []string{"create", "edit", "apply_patch"}
)

// permissions is what a role may do. Copilot refuses whatever would need a
// person's approval, and a deny rule outranks all else.
type permissions struct {
	offered         []string // tools that the model sees
	allowed, denied []string // rules
	servers         []string // MCP servers that may start
}

func permissionsFor(access role.Access, abilities []role.Ability, extra []string) permissions {
	p := permissions{offered: []string{"view", "grep", "glob"}}
	p.add(mcpPrefix + agent.SubmitServer + "__" + agent.SubmitTool)
	switch access {
	case role.Write:
		p.offered = append(p.offered, editTools...)
		p.add("write")
		p.add("shell")
	case role.Inspect:
		// With no rule for the shell, only commands that Copilot takes to be read-only run.
		p.offered = append(p.offered, shellTools...)
	}
	if access != role.Write {
		// Copilot takes uniq for one, although its second argument is a file to
		// write. readerHooks stops git's --output, for which there is no rule.
		p.denied = []string{"write", "shell(uniq)"}
	}
	if slices.Contains(abilities, role.Delegate) {
		p.add("task")
	}
	if slices.Contains(abilities, role.SearchWeb) {
		p.add("web_fetch")
		p.add("web_search")
	}
	for _, tool := range extra {
		p.add(tool)
	}
	slices.Sort(p.offered)
	p.offered = slices.Compact(p.offered)
	return p
}

// add grants a tool by its name, a rule such as shell(make:*), or
// mcp__SERVER[__TOOL], each with what it needs to be of use.
func (p *permissions) add(tool string) {
	if rest, ok := strings.CutPrefix(tool, mcpPrefix); ok {
		server, name, one := strings.Cut(rest, "__")
		p.servers = append(p.servers, server)
		if one {
			server += "(" + name + ")"
		}
		p.grant(server, ownName(tool))
		return
	}
	switch kind, _, _ := strings.Cut(tool, "("); kind {
	case "shell":
		p.grant(tool, shellTools...)
	case "write":
		p.grant(tool)
	case "url":
		p.grant(tool, "web_fetch")
	case "web_fetch":
		p.grant("url", tool)
	case "web_search": // GitHub's own server provides it
		p.offered = append(p.offered, tool)
		p.add(mcpPrefix + githubServer + "__" + tool)
	case "task":
		p.offered = append(p.offered, tool, "read_agent")
	default:
		p.offered = append(p.offered, tool)
	}
}

func (p *permissions) grant(rule string, tools ...string) {
	p.allowed, p.offered = append(p.allowed, rule), append(p.offered, tools...)
}

// ownName returns Copilot's name for a tool or a whole MCP server.
func ownName(tool string) string {
	if rest, ok := strings.CutPrefix(tool, mcpPrefix); ok {
		return strings.Replace(rest, "__", "-", 1)
	}
	return tool
}

package claude

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/agent"
)

// servers is which of the user's MCP servers a turn gets.
type servers struct {
	given    map[string]json.RawMessage
	warnings []string

	// discover lets Claude Code load servers by itself, because the role names one
	// that no file defines: a plugin's, or a connector. The known ones that the
	// role does not get are then kept away by the other fields.
	discover bool
	denied   []string // rules
	rejected []string // names in .mcp.json
}

// notInToolNames is what Claude Code turns into _ when it names a server's tools.
var notInToolNames = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// serversFor gives a role the servers that its tools name, and no other. Left
// to itself, an unattended Claude Code starts all that .mcp.json lists, approved
// or not.
func (s setup) serversFor(tools []string) servers {
	defined := map[string]json.RawMessage{}
	maps.Copy(defined, s.sharedServers)
	maps.Copy(defined, s.userServers)
	maps.Copy(defined, s.project.Servers)
	delete(defined, agent.SubmitServer)

	out := servers{given: map[string]json.RawMessage{}}
	unknown := slices.DeleteFunc(slices.Clone(tools), func(tool string) bool { return !strings.HasPrefix(tool, mcpPrefix) })
	var withheld []string
	for _, name := range slices.Sorted(maps.Keys(defined)) {
		rule := mcpPrefix + notInToolNames.ReplaceAllString(name, "_")
		names := func(tool string) bool { return tool == rule || strings.HasPrefix(tool, rule+"__") }
		unknown = slices.DeleteFunc(unknown, names)
		if slices.ContainsFunc(tools, names) {
			definition, obstacle := s.server(name)
			if obstacle == "" {
				out.given[name] = definition
				continue
			}
			out.warnings = append(out.warnings, fmt.Sprintf("this role goes without the MCP server %q, %s", name, obstacle))
		}
		withheld = append(withheld, rule)
	}
	if len(unknown) > 0 {
		out.discover, out.denied = true, withheld
		for _, name := range slices.Sorted(maps.Keys(s.sharedServers)) {
			if out.given[name] == nil {
				out.rejected = append(out.rejected, name)
			}
		}
	}
	return out
}

// server returns the definition that holds in the user's checkout, or why none
// does and the remedy.
func (s setup) server(name string) (definition json.RawMessage, obstacle string) {
	switch {
	case slices.Contains(s.project.Disabled, name):
		return nil, "which you have disabled for this project; enable it with /mcp in " + program
	case s.project.Servers[name] != nil:
		return s.project.Servers[name], ""
	case s.sharedServers[name] != nil && s.approves(name):
		return s.sharedServers[name], ""
	case s.userServers[name] != nil:
		return s.userServers[name], ""
	}
	return nil, "which is in .mcp.json and lacks your approval; start " + program + " in your checkout and approve it"
}

// approves reports whether the user has approved a server of .mcp.json. Files
// in the project may have come with it, so they approve only once it is trusted.
func (s setup) approves(name string) bool {
	approving := []approvals{s.project.approvals, s.user.approvals}
	rejected := slices.Concat(s.project.Rejected, s.user.Rejected)
	for _, file := range append([]settings{s.shared}, s.local...) {
		rejected = append(rejected, file.Rejected...)
		if s.project.Trusted {
			approving = append(approving, file.approvals)
		}
	}
	return !slices.Contains(rejected, name) &&
		slices.ContainsFunc(approving, func(a approvals) bool { return a.All || slices.Contains(a.Approved, name) })
}

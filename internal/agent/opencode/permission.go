package opencode

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/role"
)

const (
	mcpPrefix = "mcp__"
	// outside is the permission to touch a path beyond the workspace.
	outside = "external_directory"
)

// readingCommands change nothing, as long as reader.sh runs them.
var readingCommands = []string{
	"git status", "git diff", "git log", "git show", "git blame", "git ls-files", "git rev-parse", "git merge-base", "ls",
}

// grants are what a role is given: by tool, the patterns of its calls.
type grants map[string][]string

// grantsFor takes extra tools as names, as rules such as bash(make *), or as
// mcp__SERVER[__TOOL].
func grantsFor(access role.Access, abilities []role.Ability, extra []string) grants {
	all := []string{"*"}
	g := grants{"read": all, "grep": all, "glob": all}
	switch access {
	case role.Inspect:
		for _, command := range readingCommands {
			g["bash"] = append(g["bash"], command+" *")
		}
	case role.Write:
		g["bash"], g["edit"] = all, all
	}
	if slices.Contains(abilities, role.Delegate) {
		g["task"] = []string{explorerAgent}
	}
	if slices.Contains(abilities, role.SearchWeb) {
		g["webfetch"], g["websearch"] = all, all
	}
	for _, entry := range extra {
		tool, pattern, limited := strings.Cut(entry, "(")
		if pattern = strings.TrimSuffix(pattern, ")"); !limited {
			pattern = "*"
		}
		tool = permissionName(tool)
		g[tool] = append(slices.Clip(g[tool]), pattern)
	}
	return g
}

func permissionName(tool string) string {
	if rest, ok := strings.CutPrefix(tool, mcpPrefix); ok {
		server, one, named := strings.Cut(rest, "__")
		if !named {
			return mcpName(server) + "_*"
		}
		return mcpName(server + "_" + one)
	}
	if tool == "write" || tool == "apply_patch" {
		return "edit"
	}
	return tool
}

var unfitForName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// mcpName spells the name of an MCP server or tool as OpenCode does.
func mcpName(name string) string { return unfitForName.ReplaceAllString(name, "_") }

// uses reports whether a tool of the MCP server is granted.
func (g grants) uses(server string) bool {
	prefix := mcpName(server) + "_"
	for tool := range g {
		if strings.HasPrefix(tool, prefix) || covers(tool, prefix+"*") {
			return true
		}
	}
	return false
}

// needsReader reports whether the role may run some commands but not all.
func (g grants) needsReader() bool { return len(g["bash"]) > 0 && !slices.Contains(g["bash"], "*") }

// within returns an agent's rules: what is granted, the user's rules permitting.
// They repeat the user's, which they outrank. None asks, since a question that
// nobody answers ends the turn; a rule that asks about every call of a granted
// tool allows, and any other denies.
func (g grants) within(user rules, folders []string) rules {
	// The tool "invalid" tells the model of a malformed call.
	out := rules{{"*", "*", deny}, {"invalid", "*", allow}}
	// A wildcard sorts before the names that start like it, which thus outrank it.
	for _, tool := range slices.Sorted(maps.Keys(g)) {
		for _, r := range append(rules{{"*", "*", allow}}, user...) {
			if covers(r.tool, tool) {
				r.tool = tool
			} else if !covers(tool, r.tool) && (r.action == allow || !overlap(tool, r.tool)) {
				continue
			}
			if r.action == deny || r.action == confirm && (r.pattern != "*" || r.tool != tool) {
				out.add(rule{r.tool, r.pattern, deny})
				continue
			}
			for _, pattern := range g[tool] {
				if covers(r.pattern, pattern) {
					out.add(rule{r.tool, pattern, allow})
				} else if covers(pattern, r.pattern) {
					out.add(r)
				}
			}
		}
	}
	for _, r := range user {
		if _, granted := g[outside]; !granted && covers(r.tool, outside) {
			if r.tool = outside; r.action == confirm {
				r.action = deny
			}
			out.add(r)
		}
	}
	for _, folder := range folders {
		out.add(rule{outside, folder + "/*", allow})
	}
	return out
}

// overlap reports whether two wildcards may match one name, as docs_* and *_delete do.
func overlap(a, b string) bool {
	startA, _, wildA := strings.Cut(a, "*")
	startB, _, wildB := strings.Cut(b, "*")
	return wildA && wildB && (strings.HasPrefix(startA, startB) || strings.HasPrefix(startB, startA))
}

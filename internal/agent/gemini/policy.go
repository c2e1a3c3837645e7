package gemini

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/role"
)

const (
	policyFile = "tewake.toml"
	shellTool  = "run_shell_command"
	mcpPrefix  = "mcp__" // of a role's tools; Gemini's own spelling cannot be taken apart
	submitTool = "mcp_" + agent.SubmitServer + "_" + agent.SubmitTool
)

var (
	readTools    = []string{"read_file", "list_directory", "glob", "grep_search"}
	editTools    = []string{"write_file", "replace"}
	abilityTools = map[role.Ability][]string{
		role.Delegate:  {"invoke_agent", "complete_task"}, // a subagent ends with the second
		role.SearchWeb: {"google_web_search", "web_fetch"},
	}
)

// confinedCommands are those that Gemini refuses by itself, for their flags or for a path
// outside the workspace, unless a rule names them. In the sandbox they do no harm.
var confinedCommands = map[role.Access][]string{
	role.Inspect: {"cat", "grep", "head", "ls", "tail", "wc"},
	role.Write:   {"rm", "ln", "find"},
}

// The rule with the highest priority decides, and of equal ones the first. The
// user's are read before these, so every one of them outranks the lowest.
const lowest, highest = 0, 999

type policy struct {
	Rules []rule `toml:"rule"`
}

// rule is one of Gemini's policy engine. A tool that is denied outright is not offered.
type rule struct {
	Tool         string `toml:"toolName"`
	Server       string `toml:"mcpName,omitempty"`
	Prefix       string `toml:"commandPrefix,omitempty"`
	Decision     string `toml:"decision"`
	Priority     int    `toml:"priority"`
	Redirection  bool   `toml:"allowRedirection,omitempty"`
	Substitution bool   `toml:"allowCommandSubstitution,omitempty"`
}

// policyFor returns what a role may do, and warnings of tools that it cannot be given.
func policyFor(req agent.Request) (policy, []string) {
	tools := slices.Concat(readTools, req.Tools)
	for _, ability := range req.Abilities {
		tools = append(tools, abilityTools[ability]...)
	}
	if req.Access == role.Write {
		tools = slices.Concat(tools, editTools, []string{shellTool})
	}

	rules := []rule{{Tool: agent.SubmitTool, Server: agent.SubmitServer, Decision: "allow", Priority: highest}}
	if req.Sandbox.Confines() {
		writes := req.Access == role.Write
		for _, command := range confinedCommands[req.Access] {
			rules = append(rules, rule{Tool: shellTool, Prefix: command, Decision: "allow", Priority: lowest, Redirection: writes, Substitution: writes})
		}
	}
	var warnings []string
	for _, tool := range tools {
		if r, ok := allow(tool); ok {
			rules = append(rules, r)
		} else {
			warnings = append(warnings, fmt.Sprintf("%s has no tool %q: give a name, %s(COMMAND) or %sSERVER[__TOOL]", program, tool, shellTool, mcpPrefix))
		}
	}

	withheld := slices.Clone(editTools) // whatever the user allows elsewhere
	switch {
	case slices.Contains(tools, shellTool):
	case req.Access == role.Inspect:
		// With nobody to ask, only commands that Gemini knows to be read-only run. It
		// counts uniq among them, which writes to its second operand.
		rules = append(rules,
			rule{Tool: shellTool, Prefix: "uniq", Decision: "deny", Priority: lowest},
			rule{Tool: shellTool, Decision: "ask_user", Priority: lowest})
	case !slices.ContainsFunc(rules, func(r rule) bool { return r.Tool == shellTool }):
		withheld = append(withheld, shellTool)
	}
	for _, tool := range withheld {
		if !slices.Contains(tools, tool) {
			rules = append(rules, rule{Tool: tool, Decision: "deny", Priority: highest})
		}
	}
	return policy{append(rules, rule{Tool: "*", Decision: "deny", Priority: lowest})}, warnings
}

// allow returns the rule for one of a role's tools, if it is well formed.
func allow(tool string) (rule, bool) {
	r := rule{Tool: tool, Decision: "allow", Priority: lowest}
	if rest, ok := strings.CutPrefix(tool, mcpPrefix); ok {
		if r.Server, r.Tool, ok = strings.Cut(rest, "__"); !ok {
			r.Tool = "*"
		}
		return r, r.Server != "" && r.Tool != ""
	}
	if rest, ok := strings.CutPrefix(tool, shellTool+"("); ok {
		r.Tool = shellTool
		r.Prefix, ok = strings.CutSuffix(rest, ")")
		return r, ok && r.Prefix != ""
	}
	r.Redirection, r.Substitution = tool == shellTool, tool == shellTool
	return r, tool != "" && !strings.ContainsAny(tool, "() ")
}

func namesServer(tools []string, server string) bool {
	return slices.ContainsFunc(tools, func(tool string) bool {
		r, ok := allow(tool)
		return ok && r.Server == server
	})
}

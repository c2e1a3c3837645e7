package claude

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/role"
)

const (
	mcpPrefix  = "mcp__"
	submitTool = mcpPrefix + agent.SubmitServer + "__" + agent.SubmitTool
)

// arguments is the command line. Claude Code forgets permissions and MCP
// servers when it resumes, so every turn passes them. Values are joined to
// their flags, so that none can be taken for a flag.
func arguments(req agent.Request, user setup, servers servers, f files) []string {
	p := permissionsFor(req.Access, req.Abilities, req.Tools)
	p.allowed = append(p.allowed, user.allowed(p.offered)...)
	denied := append(user.denied(req.Dir), servers.denied...)
	overrides := overrides{RejectedServers: servers.rejected}
	if req.Sandbox.Confines() {
		overrides.Sandbox.Enabled = new(false) // it cannot start inside tewake's
	}
	// A writer asks before it reads outside the workspace. Other roles need a rule.
	if req.Sandbox.Confines() && !takesQuestions(req) {
		p.allowed = append(p.allowed, "Read(//**)")
		for _, checkout := range stream.OffLimits(req) {
			denied = append(denied, "Read(/"+unfitForRule.ReplaceAllString(checkout, "?")+"/**)")
		}
	}
	args := []string{
		program, "--print", "--input-format=stream-json", "--output-format=stream-json", "--verbose",
		"--append-system-prompt-file=" + f.system,
		// Workspaces then share one system prompt, and so the provider's cache.
		"--exclude-dynamic-system-prompt-sections",
		"--mcp-config=" + f.mcp,
		"--tools=" + strings.Join(p.offered, ","),
		"--allowedTools=" + strings.Join(p.allowed, ","),
		"--permission-mode=" + p.mode,
	}
	if takesQuestions(req) {
		args = append(args, "--permission-prompt-tool=stdio")
	} else {
		args = append(args, "--permission-prompts=none")
	}
	if p.delegatesReading() {
		// A subagent's definition may set a permission mode of its own. Only a deny
		// rule outranks acceptEdits, which admits touch and rm; auto admits whatever
		// a model finds safe.
		denied = append(denied, "Edit(//**)")
		overrides.Permissions.AutoMode = "disable"
	}
	if len(denied) > 0 {
		args = append(args, "--disallowedTools="+strings.Join(denied, ","))
	}
	if text, _ := json.Marshal(overrides); string(text) != "{}" { // strings always encode
		args = append(args, "--settings="+string(text))
	}
	if !servers.discover {
		args = append(args, "--strict-mcp-config")
	}
	if !slices.Contains(p.offered, "Skill") {
		args = append(args, "--disable-slash-commands")
	}
	if req.Inputs != "" {
		args = append(args, "--add-dir="+req.Inputs)
	}
	if req.Model != "" {
		args = append(args, "--model="+req.Model)
	}
	if req.Conversation.ID != "" {
		args = append(args, "--resume="+req.Conversation.ID)
	}
	return append(args, req.Args...)
}

// overrides are settings for one process.
type overrides struct {
	RejectedServers []string `json:"disabledMcpjsonServers,omitempty"`
	Permissions     struct {
		AutoMode string `json:"disableAutoMode"`
	} `json:"permissions,omitzero"`
	Sandbox struct {
		Enabled *bool `json:"enabled"`
	} `json:"sandbox,omitzero"`
}

// permissions is what a role may do. The user's deny rules outrank it.
type permissions struct {
	mode    string
	offered []string // built-in tools that the model sees
	allowed []string // rules for calls that need no approval
}

// delegatesReading reports whether the role has subagents but may not edit.
func (p permissions) delegatesReading() bool {
	return slices.Contains(p.offered, "Agent") && !slices.Contains(p.offered, "Edit") && !slices.Contains(p.offered, "Write")
}

var abilityTools = map[role.Ability][]string{
	role.Delegate:  {"Agent"},
	role.SearchWeb: {"WebSearch", "WebFetch"},
}

// permissionsFor takes extra tools as names or as rules, such as Bash(make:*).
func permissionsFor(access role.Access, abilities []role.Ability, extra []string) permissions {
	p := permissions{mode: "dontAsk", offered: []string{"Read", "Grep", "Glob"}, allowed: []string{submitTool}}
	switch access {
	case role.Inspect:
		// With no rule for Bash, only commands that Claude Code knows to be
		// read-only run. A rule for git diff would admit --output as well.
		p.offered = append(p.offered, "Bash")
	case role.Write:
		p.mode = "acceptEdits"
		p.offered = append(p.offered, "Bash", "Edit", "Write")
		p.allowed = append(p.allowed, "Bash")
	}
	for _, ability := range abilities {
		p.offered = append(p.offered, abilityTools[ability]...)
		p.allowed = append(p.allowed, abilityTools[ability]...)
	}
	for _, rule := range extra {
		p.allowed = append(p.allowed, rule)
		name, _, _ := strings.Cut(rule, "(")
		if !strings.HasPrefix(name, mcpPrefix) && !slices.Contains(p.offered, name) {
			p.offered = append(p.offered, name)
		}
	}
	return p
}

// sessionVars tie a process to the Claude Code session that started it, which
// may be the one in which the user started tewake.
var sessionVars = []string{
	"CLAUDECODE", "CLAUDE_PID", "CLAUDE_EFFORT", "CLAUDE_PROJECT_DIR", "CLAUDE_ENV_FILE",
	"CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_EXECPATH", "CLAUDE_CODE_SSE_PORT",
	"CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_SESSION_ATTENDED",
	"CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_CHILD_NOTES_DIR", "CLAUDE_CODE_STARTER_READS_FOLDER_SETTINGS",
	"CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_MESSAGING_TOKEN",
}

func environ(env []string) []string {
	// Automatic memory is kept by folder, and workspaces pass from role to role.
	return append(stream.DirectLoopback(proc.Without(env, sessionVars...)), "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1")
}

// files are the paths of what does not belong on a command line.
type files struct{ system, mcp string }

type mcpConfig struct {
	Servers map[string]json.RawMessage `json:"mcpServers"`
}

type mcpServer struct {
	Type       string            `json:"type"`
	URL        string            `json:"url"`
	Headers    map[string]string `json:"headers"`
	AlwaysLoad bool              `json:"alwaysLoad"` // or the model must search for the tool first
}

func writeFiles(req agent.Request, servers servers) (files, error) {
	endpoint, err := req.Submit()
	if err != nil {
		return files{}, err
	}
	submit, err := json.Marshal(mcpServer{
		Type: "http", URL: endpoint.URL, AlwaysLoad: true,
		Headers: map[string]string{"Authorization": "Bearer " + endpoint.Token},
	})
	if err != nil {
		return files{}, err
	}
	all := map[string]json.RawMessage{}
	maps.Copy(all, servers.given)
	all[agent.SubmitServer] = submit
	config, err := json.Marshal(mcpConfig{Servers: all})
	if err != nil {
		return files{}, err
	}
	f := files{system: filepath.Join(req.Scratch, "system.md"), mcp: filepath.Join(req.Scratch, "mcp.json")}
	return f, errors.Join(os.WriteFile(f.system, []byte(req.System), 0o600), os.WriteFile(f.mcp, config, 0o600))
}

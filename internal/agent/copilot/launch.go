package copilot

import (
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/role"
)

// droppedVars would allow every tool, or tie the process to the Copilot
// session in which the user started tewake.
var droppedVars = []string{
	"COPILOT_ALLOW_ALL", "COPILOT_ASSISTED_APPROVAL",
	"COPILOT_CLI", "COPILOT_AGENT_SESSION_ID", "COPILOT_LOADER_PID", "COPILOT_CLI_BINARY_VERSION", "COPILOT_CLI_RESOLVED_DIST_DIR",
}

// launch returns the process for a turn in the conversation id. Every turn
// passes everything. Values are joined to their flags, so that none can be
// taken for a flag.
func launch(req agent.Request, id string, user setup, own scratch) stream.Process {
	p := permissionsFor(req.Access, req.Abilities, req.Tools)
	args := []string{
		program, "--output-format=json",
		"--plugin-dir=" + own.plugin(), "--agent=" + pluginName + ":" + roleName,
		"--additional-mcp-config=@" + own.mcp(),
		"--usage-output-file=" + own.usage(),
		"--log-dir=" + own.logs(), "--log-level=warning",
		"--available-tools=" + strings.Join(p.offered, ","),
	}
	for _, rule := range p.allowed {
		args = append(args, "--allow-tool="+rule)
	}
	for _, rule := range p.denied {
		args = append(args, "--deny-tool="+rule)
	}
	for _, name := range slices.Concat(builtInServers, user.servers) {
		if !slices.Contains(p.servers, name) {
			args = append(args, "--disable-mcp-server="+name)
		}
	}
	if req.Sandbox.Confines() {
		// Copilot's own sandbox cannot start inside tewake's, which decides about paths.
		args = append(args, "--no-sandbox", "--allow-all-paths")
		if req.Access == role.Write { // or a command that names a URL is refused
			args = append(args, "--allow-all-urls")
		}
	}
	if req.Inputs != "" {
		args = append(args, "--add-dir="+req.Inputs)
	}
	if req.Model != "" {
		args = append(args, "--model="+req.Model)
	}
	if req.Conversation.ID != "" {
		// Given an unknown ID, --session-id would start a conversation that knows nothing.
		args = append(args, "--resume="+id)
	} else {
		args = append(args, "--session-id="+id)
	}
	env := stream.DirectLoopback(proc.Without(req.Env, droppedVars...))
	if user.trusted {
		// --trust-folder holds only for a new conversation.
		env = append(env, "GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true", "GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP=true")
	}
	return stream.Process{Args: append(args, req.Args...), Env: env, Stdin: req.Prompt}
}

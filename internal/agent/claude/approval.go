package claude

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/role"
)

// Claude Code wants a person's approval to touch a path outside the workspace, or a
// file such as .npmrc inside it, and no rule gives the latter. In the sandbox those
// limits only hinder a writer, so tewake answers in the person's place.

// takesQuestions reports whether tewake answers the turn's requests for approval.
// Otherwise Claude Code denies them all.
func takesQuestions(req agent.Request) bool {
	return req.Sandbox.Confines() && req.Access == role.Write
}

// question is the body of a control_request event.
type question struct {
	Subtype string `json:"subtype"`
	Input   struct {
		FilePath string `json:"file_path"`
		Path     string `json:"path"`
		Command  string `json:"command"`
	} `json:"input"`
	BlockedPath string `json:"blocked_path"` // of a single shell command
	Reason      string `json:"decision_reason_type"`
	Explanation string `json:"decision_reason"`
	// AskRule is set if a rule of the user's asks about the call too.
	AskRule any `json:"matched_ask_rule"`
}

// permissionFiles hold a project's rules. A turn that could edit them could lift those.
var permissionFiles = []string{".claude/settings.json", ".claude/settings.local.json"}

// sensitiveFile matches the explanation for a compound command, which has no BlockedPath.
var sensitiveFile = regexp.MustCompile(`to edit (/.*) which is a sensitive file`)

// approvesCall reports whether nothing but Claude Code's own caution is behind the question.
// What a rule or a hook of the user's asks about stays denied.
func (s setup) approvesCall(req agent.Request, q question) bool {
	path := cmp.Or(q.BlockedPath, q.Input.FilePath, q.Input.Path)
	if match := sensitiveFile.FindStringSubmatch(q.Explanation); match != nil && q.Reason == "subcommandResults" {
		path, q.Reason = match[1], "safetyCheck"
	}
	// A question about a command gives only the first of its reasons.
	if q.Input.Command != "" && (s.asksAbout("Bash", "Edit", "Write") || strings.Contains(q.Input.Command, ".claude")) {
		return false
	}
	if q.Subtype != "can_use_tool" || q.AskRule != nil || path == "" {
		return false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(req.Dir, path)
	}
	switch q.Reason {
	case "safetyCheck":
		isFile := func(name string) bool { return stream.Contains(filepath.Join(req.Dir, name), path) }
		return stream.Contains(req.Dir, path) && !slices.ContainsFunc(permissionFiles, isFile)
	case "workingDir":
		return !stream.InCheckout(req, path)
	}
	return false
}

// asksAbout reports whether the user has an ask rule for one of tools.
func (s setup) asksAbout(tools ...string) bool {
	for _, file := range append([]settings{s.user, s.shared}, s.local...) {
		for _, rule := range file.Permissions.Ask {
			if tool, _ := splitRule(rule); slices.Contains(tools, tool) {
				return true
			}
		}
	}
	return false
}

// answer returns the line that answers the control_request with that ID.
func answer(id string, approved bool) []byte {
	type decision struct {
		Behavior string `json:"behavior"`
		Message  string `json:"message,omitempty"`
	}
	var reply struct {
		Type     string `json:"type"`
		Response struct {
			Subtype  string   `json:"subtype"`
			ID       string   `json:"request_id"`
			Decision decision `json:"response"`
		} `json:"response"`
	}
	reply.Type, reply.Response.Subtype, reply.Response.ID = "control_response", "success", id
	reply.Response.Decision = decision{Behavior: "allow"}
	if !approved {
		reply.Response.Decision = decision{Behavior: "deny", Message: "This call needs a person's approval, and nobody is there to give it."}
	}
	line, _ := json.Marshal(reply) // strings always encode
	return line
}

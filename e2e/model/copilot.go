package model

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// copilot is the dialect of GitHub Copilot CLI, with the tools that it gives GPT-5 models.
type copilot struct{}

func init() { dialects = append(dialects, copilot{}) }

var (
	copilotClock     = regexp.MustCompile(`^<current_datetime>[^<]*</current_datetime>\s*`)
	copilotWorkspace = regexp.MustCompile(`Current working directory: (.+)`)
	copilotExit      = regexp.MustCompile(`<shellId: \S+ completed with exit code (\d+)>$`)
	copilotFailure   = regexp.MustCompile(`^(Permission denied|Permission to run|Denied by|Failed to|MCP server '|Path .* does not exist)`)
)

func (copilot) sent(req *Request) bool { return slices.Contains(req.Tools, "view") }

func (copilot) user(req *Request, text string) {
	req.userText(copilotClock.ReplaceAllString(text, ""), "<system_")
}

func (copilot) call(req *Request, reply Reply) (tool, arguments string) {
	switch reply.action {
	case shell:
		return "bash", `{"description":"scripted","initial_wait":600,"command":` + quote(reply.text) + `}`
	case read:
		return "view", `{"path":` + quote(reply.path) + `}`
	case write:
		change := addFile(reply)
		if copilotFinds(req, reply.path) {
			change = "*** Delete File: " + reply.path + "\n" + change
		}
		return "apply_patch", `{"input":` + quote(patch(change)) + `}`
	}
	return strings.Replace(strings.TrimPrefix(reply.tool, "mcp__"), "__", "-", 1), reply.text
}

// copilotFinds looks for a file, as a model would first: no tool of Copilot's
// both creates and replaces one.
func copilotFinds(req *Request, path string) bool {
	if dir := copilotWorkspace.FindStringSubmatch(req.System); dir != nil && !filepath.IsAbs(path) {
		path = filepath.Join(dir[1], path)
	}
	_, err := os.Stat(path)
	return err == nil
}

func (copilot) result(tool, text string) Result {
	if tool == "bash" {
		exit := copilotExit.FindStringSubmatch(text)
		return Result{Text: copilotExit.ReplaceAllString(text, ""), Failed: exit == nil || exit[1] != "0"}
	}
	return Result{Text: text, Failed: copilotFailure.MatchString(text)}
}

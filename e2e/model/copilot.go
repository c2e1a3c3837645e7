package model

import (
	"regexp"
	"strings"
)

// copilot is the dialect of GitHub Copilot CLI.
type copilot struct{}

func init() { dialects = append(dialects, copilot{}) }

var (
	copilotClock = regexp.MustCompile(`^<current_datetime>[^<]*</current_datetime>\s*`)
	copilotExit  = regexp.MustCompile(`<shellId: \S+ completed with exit code (\d+)>$`)
)

func (copilot) sent(req *Request) bool { return strings.Contains(req.System, "GitHub Copilot CLI") }

func (copilot) user(req *Request, text string) { req.userText(copilotClock.ReplaceAllString(text, "")) }

func (copilot) call(_ *Request, reply Reply) (tool, arguments string) {
	switch reply.action {
	case shell:
		return "bash", `{"description":"scripted","initial_wait":600,"command":` + quote(reply.text) + `}`
	case read:
		return "view", `{"path":` + quote(reply.path) + `}`
	case write:
		return "create", `{"path":` + quote(reply.path) + `,"file_text":` + quote(reply.text) + `}`
	}
	return strings.Replace(strings.TrimPrefix(reply.tool, "mcp__"), "__", "-", 1), reply.text
}

func (copilot) result(tool, text string) Result {
	if tool == "bash" {
		exit := copilotExit.FindStringSubmatch(text)
		return Result{Text: copilotExit.ReplaceAllString(text, ""), Failed: exit == nil || exit[1] != "0"}
	}
	return Result{Text: text, Failed: strings.HasPrefix(text, "Permission denied")}
}

package model

import (
	"slices"
	"strings"
)

// opencode is the dialect of OpenCode.
type opencode struct{}

func init() { dialects = append(dialects, opencode{}) }

func (opencode) sent(req *Request) bool { return strings.Contains(req.System, "The exact model ID is") }

func (opencode) user(req *Request, text string) { req.userText(text) }

func (opencode) call(_ *Request, reply Reply) (tool, arguments string) {
	switch reply.action {
	case shell:
		return "bash", `{"description":"scripted","timeout":600000,"command":` + quote(reply.text) + `}`
	case read:
		return "read", `{"filePath":` + quote(reply.path) + `}`
	case write:
		return "write", `{"filePath":` + quote(reply.path) + `,"content":` + quote(reply.text) + `}`
	}
	return strings.Replace(strings.TrimPrefix(reply.tool, "mcp__"), "__", "_", 1), reply.text
}

// result knows a failure only by its words. OpenCode does not tell the model a command's exit code.
func (opencode) result(_, text string) Result {
	failures := []string{"The user has specified a rule", "File not found", "Refused: "}
	return Result{Text: text, Failed: slices.ContainsFunc(failures, func(start string) bool { return strings.HasPrefix(text, start) })}
}

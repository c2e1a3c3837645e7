package model

import (
	"encoding/json"
	"fmt"
	"time"
)

// Reply is what the scripted model does next, the same for every protocol.
type Reply struct {
	action action
	text   string // a message, a command, a file's content, or a result as JSON
	path   string
	tool   string // of an MCP server
	status int
	resets time.Time

	otherwise *Reply
}

type action int

const (
	say action = iota
	shell
	read
	write
	call
	fail
	overflow
	limit
	stall
)

// submitTool is tewake's tool as both CLIs name it.
const submitTool = "mcp__tewake__submit"

// Say ends the turn with a message.
func Say(text string) Reply { return Reply{action: say, text: text} }

// Shell runs a command in the workspace and waits for it to end.
func Shell(command string) Reply { return Reply{action: shell, text: command} }

// Read reads a file. A relative path is in the workspace.
func Read(path string) Reply { return Reply{action: read, path: path} }

// Write creates or replaces a file with the CLI's editing tool. The text should
// end with a newline, since Codex's patches always add one.
func Write(path, text string) Reply { return Reply{action: write, path: path, text: text} }

// Submit calls the submit tool with value as JSON; pass a json.RawMessage to
// give the text itself. It panics if value cannot be encoded.
func Submit(value any) Reply { return Call(submitTool, value) }

// Call is Submit for any MCP tool, named as mcp__SERVER__TOOL.
func Call(tool string, value any) Reply {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("model.Call: %v", err))
	}
	return Reply{action: call, tool: tool, text: string(data)}
}

// Fail answers with an HTTP error, such as 401, 429 or 500.
func Fail(status int) Reply { return Reply{action: fail, status: status} }

// Overflow answers that the conversation is too long for the model.
func Overflow() Reply { return Reply{action: overflow} }

// Limit answers that a subscription's usage limit holds until resets. Claude
// Code heeds that only when logged in with a subscription: see package rig.
func Limit(resets time.Time) Reply { return Reply{action: limit, resets: resets} }

// Stall opens the stream and sends nothing until the CLI goes away.
func Stall() Reply { return Reply{action: stall} }

// Or returns a reply that is the call r if the CLI offers its tool, and the
// call other if not.
func (r Reply) Or(other Reply) Reply {
	r.otherwise = &other
	return r
}

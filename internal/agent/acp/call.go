package acp

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

// change is what one message says of a tool call. A zero part is not said.
type change struct {
	kind        sdk.ToolKind
	status      sdk.ToolCallStatus
	name, title string
	input       json.RawMessage
	locations   []sdk.ToolCallLocation
	content     []sdk.ToolCallContent
}

func changeOfCall(u *sdk.SessionUpdateToolCall) change {
	return change{u.Kind, u.Status, value(sdk.PatchFromPtr(u.Name)), u.Title, u.RawInput, u.Locations, u.Content}
}

func changeOfUpdate(u *sdk.SessionToolCallUpdate) change {
	return change{value(u.Kind), value(u.Status), value(u.Name), value(u.Title), value(u.RawInput), value(u.Locations), value(u.Content)}
}

func changeOfRequest(u sdk.ToolCallUpdate) change {
	return change{value(u.Kind), "", cmp.Or(geminiTool(value(u.Meta)), value(u.Name)), value(u.Title), value(u.RawInput), value(u.Locations), value(u.Content)}
}

func value[T any](p sdk.Patch[T]) T {
	v, _ := p.Value()
	return v
}

// geminiTool returns the name of an MCP tool from the one place where Gemini CLI gives its server.
func geminiTool(meta sdk.Meta) string {
	var own struct {
		MCP struct {
			Server string `json:"server_name"`
			Tool   string `json:"tool_name"`
		} `json:"mcp"`
	}
	stream.Decode(meta["gemini-cli"], &own)
	return strings.TrimSpace(own.MCP.Server + " " + own.MCP.Tool)
}

func (ch change) text() string {
	var text string
	for _, part := range ch.content {
		if part.Content != nil && part.Content.Content.Text != nil {
			text += part.Content.Content.Text.Text + "\n"
		}
	}
	return text
}

// call is all that has been said of one tool call.
type call struct {
	kind          sdk.ToolKind // empty for "other"
	title         string
	names         []string // each name and title that it has had
	paths         []string
	command       string
	summary       string // of a result
	shown, denied bool
}

func (c *call) apply(ch change) {
	// A request for permission may have the kind "other" although its call has a better one.
	if ch.kind != "" && ch.kind != sdk.ToolKindOther {
		c.kind = ch.kind
	}
	c.title = cmp.Or(ch.title, c.title)
	// What follows "name(" is the model's arguments.
	title := withArguments.ReplaceAllString(ch.title, "$1")
	c.names = appendNew(appendNew(c.names, ch.name), title)
	for _, location := range ch.locations {
		c.paths = appendNew(c.paths, location.Path)
	}
	for _, part := range ch.content {
		if part.Diff != nil {
			c.paths = appendNew(c.paths, part.Diff.Path)
		}
	}
	var input struct {
		Command commandLine `json:"command"`
		Summary string      `json:"summary"`
	}
	stream.Decode(ch.input, &input)
	c.command, c.summary = cmp.Or(string(input.Command), c.command), cmp.Or(input.Summary, c.summary)
	if match := summaryInTitle.FindStringSubmatch(ch.title); match != nil {
		c.summary = cmp.Or(c.summary, match[1])
	}
}

func appendNew(list []string, item string) []string {
	if item == "" || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

var (
	withArguments  = regexp.MustCompile(`(?s)^([\w.-]+)\(.*`)
	summaryInTitle = regexp.MustCompile(`(?s)\bsummary: (.*)\)$`)
	word           = regexp.MustCompile(`[\pL\pN]+`)
)

// words splits a tool's name, since each agent joins a server's and a tool's in its own way.
func words(name string) []string {
	return slices.DeleteFunc(word.FindAllString(strings.ToLower(name), -1), func(w string) bool { return w == "mcp" })
}

// named reports whether one of the call's names has every word of name.
func (c *call) named(name string) bool {
	wanted := words(name)
	return len(wanted) > 0 && slices.ContainsFunc(c.names, func(own string) bool {
		has := words(own)
		return !slices.ContainsFunc(wanted, func(w string) bool { return !slices.Contains(has, w) })
	})
}

func (c *call) isSubmit() bool {
	return c.kind == "" && c.named(agent.SubmitServer+" "+agent.SubmitTool)
}

func (c *call) String() string {
	switch {
	case c.isSubmit():
		return stream.Brief(agent.SubmitTool + " " + c.summary)
	case c.kind == sdk.ToolKindExecute || len(c.paths) == 0:
		return stream.Brief(string(c.kind) + " " + cmp.Or(c.command, c.title))
	}
	return stream.Brief(cmp.Or(string(c.kind), c.title) + " " + strings.Join(c.paths, " "))
}

// commandLine is a command that an agent gives as a line or as a list of arguments.
type commandLine string

func (c *commandLine) UnmarshalJSON(data []byte) error {
	var args []string
	if json.Unmarshal(data, &args) != nil {
		_ = json.Unmarshal(data, (*string)(c)) // any other shape is no command
		return nil
	}
	if len(args) == 3 && viaShell.MatchString(args[0]+" "+args[1]) {
		args = args[2:]
	}
	*c = commandLine(strings.Join(args, " "))
	return nil
}

var viaShell = regexp.MustCompile(`^((/usr)?/bin/)?(ba|z)?sh -l?c$`)

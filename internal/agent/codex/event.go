package codex

import (
	"regexp"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

// event is a line of the stream, reduced to what tewake reads.
type event struct {
	Type     string  `json:"type"`
	ThreadID string  `json:"thread_id"` // thread.started
	Item     item    `json:"item"`      // item.started and item.completed
	Usage    *tokens `json:"usage"`     // turn.completed
	Message  string  `json:"message"`   // error
	Error    problem `json:"error"`     // turn.failed
}

type problem struct {
	Message string `json:"message"`
}

// item is something that the model said or did, or a warning.
type item struct {
	Type     string `json:"type"`
	Status   string `json:"status"`
	Text     string `json:"text"`
	Message  string `json:"message"`
	Query    string `json:"query"`
	Command  string `json:"command"`
	ExitCode int    `json:"exit_code"`
	Changes  []struct {
		Path string `json:"path"`
	} `json:"changes"`

	// mcp_tool_call
	Server    string `json:"server"`
	Tool      string `json:"tool"`
	Arguments struct {
		Summary string `json:"summary"`
	} `json:"arguments"`
	Result struct {
		Content []struct {
			Text string `json:"text"`
		} `json:"content"`
	} `json:"result"`
	Error problem `json:"error"`
}

// call describes the item if it is a call of a tool, and is empty otherwise.
func (it *item) call() string {
	var words []string
	switch it.Type {
	case "command_execution":
		words = []string{"shell", it.Command}
	case "file_change":
		words = []string{"edit"}
		for _, change := range it.Changes {
			words = append(words, change.Path)
		}
	case "web_search":
		words = []string{"search", it.Query}
	case "mcp_tool_call":
		words = []string{it.Server + "." + it.Tool}
		if it.Server == agent.SubmitServer {
			words = []string{it.Tool, it.Arguments.Summary}
		}
	}
	return stream.Brief(strings.Join(words, " "))
}

// tokens is the usage of a whole conversation. Input includes Cached.
type tokens struct {
	Input  int64 `json:"input_tokens"`
	Cached int64 `json:"cached_input_tokens"`
	Output int64 `json:"output_tokens"`
}

// refusal matches the log line for a tool call that Codex's rules refused,
// which gets no event.
var refusal = regexp.MustCompile(`^\S+ +ERROR codex_core::tools::router: error=(.*(?i:reject).*)`)

package opencode

import (
	"cmp"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

// event is a line of the stream, reduced to what tewake reads.
type event struct {
	Type      string  `json:"type"`
	SessionID string  `json:"sessionID"`
	Part      part    `json:"part"`
	Error     problem `json:"error"`
}

// part is a piece of one of the model's messages.
type part struct {
	Text string `json:"text"`

	// tool_use, which comes once the call has ended
	Tool  string `json:"tool"`
	State struct {
		Input struct {
			Summary     string `json:"summary"`
			Command     string `json:"command"`
			FilePath    string `json:"filePath"`
			Pattern     string `json:"pattern"`
			URL         string `json:"url"`
			Query       string `json:"query"`
			Description string `json:"description"`
			Tool        string `json:"tool"`
			Error       string `json:"error"`
		} `json:"input"`
		Title    string `json:"title"`
		Output   string `json:"output"`
		Error    string `json:"error"`
		Metadata struct {
			Exit int `json:"exit"`
		} `json:"metadata"`
	} `json:"state"`

	// step_finish, for one request. The counts do not overlap.
	Cost   float64 `json:"cost"`
	Tokens struct {
		Input     int64 `json:"input"`
		Output    int64 `json:"output"`
		Reasoning int64 `json:"reasoning"`
		Cache     struct {
			Read  int64 `json:"read"`
			Write int64 `json:"write"`
		} `json:"cache"`
	} `json:"tokens"`
}

// call describes a call of a tool.
func (p *part) call() string {
	in := &p.State.Input
	if p.Tool == submitTool {
		return stream.Brief(agent.SubmitTool + " " + in.Summary)
	}
	return stream.Brief(p.Tool + " " + cmp.Or(in.Command, in.FilePath, in.Pattern, in.URL, in.Query, in.Description, in.Tool, p.State.Title))
}

// refused reports whether a rule, or reader.sh, stopped the call.
func (p *part) refused() bool {
	const cannotExecute = 126
	return strings.HasPrefix(p.State.Error, "The user has specified a rule") ||
		strings.HasPrefix(p.State.Error, "The user rejected permission") ||
		p.State.Metadata.Exit == cannotExecute && strings.HasPrefix(p.State.Output, "Refused: ")
}

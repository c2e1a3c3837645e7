package gemini

import (
	"cmp"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
)

// event is a line of standard output, with the fields of every type.
type event struct {
	Type      string `json:"type"`
	SessionID string `json:"session_id"` // init

	Role    string `json:"role"` // message: the prompt, or a piece of the model's text
	Content string `json:"content"`

	Tool       string `json:"tool_name"` // tool_use
	ToolID     string `json:"tool_id"`   // and tool_result
	Parameters struct {
		Command string `json:"command"`
		File    string `json:"file_path"`
		Pattern string `json:"pattern"`
		Folder  string `json:"dir_path"`
		Query   string `json:"query"`
		Agent   string `json:"agent_name"`
		Summary string `json:"summary"`
	} `json:"parameters"`

	Severity string `json:"severity"` // error
	Message  string `json:"message"`

	Status string `json:"status"` // tool_result and result
	Error  struct {
		Type    string `json:"type"`
		Message string `json:"message"`
	} `json:"error"`
	Stats *stats `json:"stats"` // result
}

// call describes a tool_use event.
func (e *event) call() string {
	p := &e.Parameters
	if e.Tool == submitTool {
		return stream.Brief(agent.SubmitTool + " " + p.Summary)
	}
	return stream.Brief(e.Tool + " " + cmp.Or(p.Command, p.File, p.Pattern, p.Folder, p.Query, p.Agent))
}

// stats is the usage of one process, over all its models.
type stats struct {
	Total  int64 `json:"total_tokens"` // alone includes the model's thoughts
	Input  int64 `json:"input_tokens"` // includes Cached
	Cached int64 `json:"cached"`
	Output int64 `json:"output_tokens"`
}

func (s *stats) tokens() *agent.Tokens {
	return &agent.Tokens{Input: s.Input - s.Cached, Cached: s.Cached, Output: max(s.Output, s.Total-s.Input)}
}

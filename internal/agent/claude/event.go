package claude

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tewake/tewake/internal/agent/stream"
)

// event is a line of the stream, reduced to what tewake reads.
type event struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype"`

	// system/init
	SessionID string `json:"session_id"`
	Servers   []struct {
		Name   string `json:"name"`
		Status string `json:"status"`
	} `json:"mcp_servers"`

	// system/api_retry, and an assistant event that stands for a failed request
	Error       string `json:"error"`
	ErrorStatus int    `json:"error_status"`

	// assistant and user
	Message struct {
		ID      string  `json:"id"`
		Content []block `json:"content"`
		Usage   tokens  `json:"usage"`
	} `json:"message"`

	// control_request
	RequestID string   `json:"request_id"`
	Question  question `json:"request"`

	// rate_limit_event
	RateLimit rateLimit `json:"rate_limit_info"`

	result
}

type rateLimit struct {
	Status   string `json:"status"`
	ResetsAt int64  `json:"resetsAt"`
	Overage  bool   `json:"isUsingOverage"` // paid usage carries on past the limit
}

// result holds the fields of the event that ends a turn.
type result struct {
	IsError        bool     `json:"is_error"`
	Text           string   `json:"result"`
	Errors         []string `json:"errors"`
	TerminalReason string   `json:"terminal_reason"`
	StartupFailure string   `json:"startup_failure_reason"`
	APIStatus      int      `json:"api_error_status"`
	APIError       string   `json:"api_error"`
	Denials        []struct {
		Tool  string    `json:"tool_name"`
		Input toolInput `json:"tool_input"`
	} `json:"permission_denials"`

	Usage  tokens  `json:"usage"` // of the main model alone
	Recent byModel `json:"model_usage_since_last_result"`
	Total  byModel `json:"modelUsage"` // of the whole conversation
}

// problem is the CLI's account of why the turn failed.
func (r *result) problem() string {
	return cmp.Or(strings.Join(r.Errors, "; "), r.Text, r.TerminalReason, "no reason given")
}

// retryReason says why the request of an api_retry event failed.
func (e *event) retryReason() string {
	reason := strings.ReplaceAll(cmp.Or(e.Error, "unknown"), "_", " ")
	if e.ErrorStatus == 0 {
		return "no answer from the API (" + reason + ")"
	}
	return fmt.Sprintf("%s (HTTP %d)", reason, e.ErrorStatus)
}

// block is a part of a message.
type block struct {
	Type    string          `json:"type"`
	Text    string          `json:"text"`
	Name    string          `json:"name"`
	Input   toolInput       `json:"input"`
	IsError bool            `json:"is_error"`
	Content json.RawMessage `json:"content"` // of a tool's result: a string, or blocks
}

func (b block) resultText() string {
	var text string
	if json.Unmarshal(b.Content, &text) == nil {
		return text
	}
	var parts []block
	_ = json.Unmarshal(b.Content, &parts) // any other shape has no text
	for _, part := range parts {
		text += part.Text + "\n"
	}
	return text
}

// toolInput holds the arguments that say what a call is about.
type toolInput struct {
	Command  string `json:"command"`
	FilePath string `json:"file_path"`
	Pattern  string `json:"pattern"`
	URL      string `json:"url"`
	Query    string `json:"query"`
	Summary  string `json:"summary"`
}

func describeCall(tool string, in toolInput) string {
	if tool == submitTool {
		tool = "submit"
	}
	return stream.Brief(tool + " " + cmp.Or(in.Command, in.FilePath, in.Pattern, in.URL, in.Query, in.Summary))
}

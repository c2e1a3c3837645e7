package copilot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/tewake/tewake/internal/agent/stream"
)

// event is a line of Copilot's output, with the fields of all kinds that matter.
type event struct {
	Type     string `json:"type"`
	Subagent string `json:"agentId"`  // empty for the role's own events
	ExitCode int    `json:"exitCode"` // of result
	Data     struct {
		problem
		Content string `json:"content"`

		CallID    string          `json:"toolCallId"`
		Tool      string          `json:"toolName"`
		Arguments json.RawMessage `json:"arguments"`
		Success   bool            `json:"success"`
		Error     struct {
			Code    string `json:"code"`
			Message string `json:"message"`
		} `json:"error"`
		Shell struct {
			ExitCode int `json:"exitCode"`
		} `json:"shellExecution"`

		Server  string `json:"serverName"`
		State   string `json:"status"`
		Servers []struct {
			Name   string `json:"name"`
			Status string `json:"status"`
		} `json:"servers"`
	} `json:"data"`
}

// problem is a failed request (model.call_failure) or turn (session.error).
type problem struct {
	Status int    `json:"statusCode"`
	Type   string `json:"errorType"`
	Code   string `json:"errorCode"`

	Message string `json:"message"` // of a turn

	Source string `json:"source"`       // of a request: top_level if it is the role's own
	Layer  string `json:"failureKind"`  // api or transport
	Answer string `json:"errorMessage"` // the provider's error, as JSON
}

// reason says why a request failed.
func (p *problem) reason() string {
	if p.Status == 0 {
		return stream.Brief(p.Answer)
	}
	return stream.Brief(fmt.Sprintf("HTTP %d %s", p.Status, p.Answer))
}

var patchedFile = regexp.MustCompile(`(?m)^\*\*\* \w+ File: (.+)`)

// call describes the call of a tool.execution_start.
func (e *event) call() string {
	var in struct {
		Command     string `json:"command"`
		Path        string `json:"path"`
		Pattern     string `json:"pattern"`
		URL         string `json:"url"`
		Query       string `json:"query"`
		Summary     string `json:"summary"`
		Description string `json:"description"`
	}
	var files []string
	if patch := ""; !stream.Decode(e.Data.Arguments, &in) && json.Unmarshal(e.Data.Arguments, &patch) == nil {
		for _, match := range patchedFile.FindAllStringSubmatch(patch, -1) {
			files = append(files, match[1])
		}
	}
	tool := e.Data.Tool
	if tool == submitTool {
		tool = "submit"
	}
	return stream.Brief(tool + " " + cmp.Or(strings.Join(files, " "), in.Command, in.Pattern, in.Path, in.URL, in.Query, in.Summary, in.Description))
}

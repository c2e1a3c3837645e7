package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
)

// messages is Anthropic's protocol, with the tools of Claude Code.
type messages struct{}

func init() {
	speak("POST /v1/messages", messages{})
	fixed("POST /v1/messages/count_tokens", `{"input_tokens": 1}`)
}

// lineNumber is what the Read tool puts before each line.
var lineNumber = regexp.MustCompile(`(?m)^ *\d+\t`)

func (messages) parse(body []byte) (*Request, error) {
	var in struct {
		Model    string  `json:"model"`
		System   content `json:"system"`
		Messages []struct {
			Role    string  `json:"role"`
			Content content `json:"content"`
		} `json:"messages"`
		Tools []struct {
			Name     string `json:"name"`
			Deferred bool   `json:"defer_loading"`
		} `json:"tools"`
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return nil, err
	}
	req := &Request{Model: in.Model, System: in.System.text()}
	for _, tool := range in.Tools {
		if !tool.Deferred {
			req.Tools = append(req.Tools, tool.Name)
		}
	}
	called := map[string]string{}
	for _, message := range in.Messages {
		for _, p := range message.Content {
			switch {
			case message.Role == "system":
				req.System += "\n" + p.Text
			case p.Type == "tool_use":
				called[p.ID] = p.Name
			case p.Type == "tool_result":
				text := p.Content.text()
				if called[p.ToolUseID] == "Read" {
					text = lineNumber.ReplaceAllString(text, "")
				}
				req.Results = append(req.Results, Result{Text: text, Failed: p.IsError})
			case message.Role == "user" && p.Type == "text":
				req.userText(p.Text, "<system-reminder>", "[Request interrupted", "Continue from where you left off.")
			}
		}
	}
	return req, nil
}

func (messages) answer(out events, id string, req *Request, reply Reply, cost Usage) error {
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":`+quote(reply.text)+`}`, "end_turn"
	if reply.action != say {
		tool, input := claudeCall(reply)
		if err := req.need(tool); err != nil {
			return err
		}
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%s","name":%q,"input":{}}`, id, tool)
		delta, stop = `{"type":"input_json_delta","partial_json":`+quote(input)+`}`, "tool_use"
	}
	out.send("message_start", `"message":{"id":"msg_%s","type":"message","role":"assistant","model":%s,"content":[],`+
		`"usage":{"input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":1}}`, id, quote(req.Model), cost.Input, cost.Cached)
	out.send("content_block_start", `"index":0,"content_block":%s`, block)
	out.send("content_block_delta", `"index":0,"delta":%s`, delta)
	out.send("content_block_stop", `"index":0`)
	out.send("message_delta", `"delta":{"stop_reason":%q},"usage":{"output_tokens":%d}`, stop, cost.Output)
	out.send("message_stop", "")
	return nil
}

func claudeCall(reply Reply) (tool, input string) {
	switch reply.action {
	case shell:
		return "Bash", `{"timeout":600000,"command":` + quote(reply.text) + `}`
	case read:
		return "Read", `{"file_path":` + quote(reply.path) + `}`
	case write:
		return "Write", `{"file_path":` + quote(reply.path) + `,"content":` + quote(reply.text) + `}`
	}
	return reply.tool, reply.text
}

func (messages) refuse(w http.ResponseWriter, reply Reply) {
	status, message := reply.status, "scripted failure"
	switch reply.action {
	case overflow:
		status, message = http.StatusBadRequest, "prompt is too long: 2000000 tokens > 1000000 maximum"
	case limit:
		status = http.StatusTooManyRequests
		w.Header().Set("Anthropic-Ratelimit-Unified-Status", "rejected")
		w.Header().Set("Anthropic-Ratelimit-Unified-Reset", strconv.FormatInt(reply.resets.Unix(), 10))
		w.Header().Set("Anthropic-Ratelimit-Unified-Representative-Claim", "five_hour")
	}
	kind := "api_error"
	switch status {
	case http.StatusBadRequest:
		kind = "invalid_request_error"
	case http.StatusUnauthorized:
		kind = "authentication_error"
	case http.StatusTooManyRequests:
		kind = "rate_limit_error"
	}
	writeJSON(w, status, fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":%q}}`, kind, message))
}

package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// completions is OpenAI's Chat Completions protocol. Several CLIs speak it,
// each with tools of its own.
type completions struct{}

func init() { speak("POST /v1/chat/completions", completions{}) }

// dialect is what differs between the CLIs that speak Chat Completions.
type dialect interface {
	// sent reports whether a request, of which System and Tools are set, is this CLI's.
	sent(req *Request) bool
	// user passes a piece of a user's message on to req.userText.
	user(req *Request, text string)
	// call returns the tool that carries reply out, and its arguments as JSON.
	call(req *Request, reply Reply) (tool, arguments string)
	// result reads what a tool answered. The protocol has no mark for a failure.
	result(tool, text string) Result
}

// dialects is filled by each CLI's file, in init.
var dialects []dialect

func dialectOf(req *Request) (dialect, error) {
	for _, d := range dialects {
		if d.sent(req) {
			return d, nil
		}
	}
	return nil, fmt.Errorf("no known CLI offers the tools %v", req.Tools)
}

// namedTool is a tool's definition or a call of it. A custom tool takes text, not JSON.
type namedTool struct {
	ID       string `json:"id"`
	Function struct {
		Name string `json:"name"`
	} `json:"function"`
	Custom struct {
		Name string `json:"name"`
	} `json:"custom"`
}

func (t namedTool) name() string { return t.Function.Name + t.Custom.Name }

func (completions) parse(body []byte) (*Request, error) {
	var in struct {
		Model    string      `json:"model"`
		Tools    []namedTool `json:"tools"`
		Messages []struct {
			Role    string      `json:"role"`
			Content content     `json:"content"`
			Calls   []namedTool `json:"tool_calls"`
			CallID  string      `json:"tool_call_id"`
		} `json:"messages"`
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return nil, err
	}
	req := &Request{Model: in.Model}
	for _, tool := range in.Tools {
		req.Tools = append(req.Tools, tool.name())
	}
	for _, message := range in.Messages {
		if message.Role == "system" || message.Role == "developer" {
			req.System += message.Content.text() + "\n"
		}
	}
	if len(req.Tools) == 0 {
		return req, nil // a side request, which no script sees
	}
	cli, err := dialectOf(req)
	if err != nil {
		return nil, err
	}
	called := map[string]string{}
	for _, message := range in.Messages {
		switch message.Role {
		case "assistant":
			for _, call := range message.Calls {
				called[call.ID] = call.name()
			}
		case "tool":
			req.Results = append(req.Results, cli.result(called[message.CallID], message.Content.text()))
		case "user":
			for _, p := range message.Content {
				cli.user(req, p.Text)
			}
		}
	}
	return req, nil
}

func (completions) answer(out events, id string, req *Request, reply Reply, cost Usage) error {
	delta, finish := `"content":`+quote(reply.text), "stop"
	if reply.action != say {
		cli, err := dialectOf(req)
		if err != nil {
			return err
		}
		tool, arguments := cli.call(req, reply)
		if err := req.need(tool); err != nil {
			return err
		}
		delta = fmt.Sprintf(`"tool_calls":[{"index":0,"id":"call_%s","type":"function","function":{"name":%q,"arguments":%s}}]`,
			id, tool, quote(arguments))
		finish = "tool_calls"
	}
	// This protocol's events have no names.
	out.w.Header().Set("Content-Type", "text/event-stream")
	chunk := fmt.Sprintf(`data: {"id":"chatcmpl_%s","object":"chat.completion.chunk","created":1,"model":%s,`, id, quote(req.Model))
	input := cost.Input + cost.Cached
	_, _ = fmt.Fprintf(out.w, `%s"choices":[{"index":0,"delta":{"role":"assistant",%s}}]}`+"\n\n", chunk, delta)
	_, _ = fmt.Fprintf(out.w, `%s"choices":[{"index":0,"delta":{},"finish_reason":%q}],"usage":{"prompt_tokens":%d,`+
		`"prompt_tokens_details":{"cached_tokens":%d},"completion_tokens":%d,"total_tokens":%d}}`+"\n\ndata: [DONE]\n\n",
		chunk, finish, input, cost.Cached, cost.Output, input+cost.Output)
	return nil
}

func (completions) refuse(w http.ResponseWriter, reply Reply) {
	switch reply.action {
	case overflow:
		writeJSON(w, http.StatusBadRequest, `{"error":{"type":"invalid_request_error","code":"context_length_exceeded",`+
			`"message":"This model's maximum context length is 128000 tokens. However, your messages resulted in 2000000 tokens."}}`)
	case limit:
		w.Header().Set("Retry-After", strconv.Itoa(int(time.Until(reply.resets).Round(time.Second).Seconds())))
		writeJSON(w, http.StatusTooManyRequests, `{"error":{"code":"rate_limit_exceeded","message":"scripted failure"}}`)
	default:
		writeJSON(w, reply.status, `{"error":{"message":"scripted failure"}}`)
	}
}

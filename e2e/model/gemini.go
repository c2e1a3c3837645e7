package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// generateContent is Google's protocol, with the tools of Gemini CLI. The path
// names the model, and says whether to stream.
type generateContent struct {
	model    string
	streamed bool
}

func init() {
	routes["POST /v1beta/models/{call}"] = func(s *Server) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			name, method, _ := strings.Cut(r.PathValue("call"), ":")
			s.handler(generateContent{name, method == "streamGenerateContent"})(w, r)
		})
	}
}

type geminiContent struct {
	Role  string `json:"role"`
	Parts []struct {
		Text   string `json:"text"`
		Result *struct {
			Name     string `json:"name"`
			Response struct {
				Output string `json:"output"`
				Error  string `json:"error"`
			} `json:"response"`
		} `json:"functionResponse"`
	} `json:"parts"`
}

// geminiExitCode is how the shell tool tells of a command that failed.
var geminiExitCode = regexp.MustCompile(`(?m)^Exit Code: [1-9]`)

func (g generateContent) parse(body []byte) (*Request, error) {
	var in struct {
		System   geminiContent   `json:"systemInstruction"`
		Contents []geminiContent `json:"contents"`
		Tools    []struct {
			Functions []struct {
				Name string `json:"name"`
			} `json:"functionDeclarations"`
		} `json:"tools"`
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return nil, err
	}
	req := &Request{Model: g.model}
	for _, p := range in.System.Parts {
		req.System += p.Text + "\n"
	}
	for _, tool := range in.Tools {
		for _, function := range tool.Functions {
			req.Tools = append(req.Tools, function.Name)
		}
	}
	for _, message := range in.Contents {
		for _, p := range message.Parts {
			switch {
			case p.Result != nil:
				said := p.Result.Response
				failed := said.Error != "" || p.Result.Name == "run_shell_command" && geminiExitCode.MatchString(said.Output)
				req.Results = append(req.Results, Result{Text: cmp.Or(said.Error, said.Output), Failed: failed})
			case message.Role == "user" && p.Text != "":
				req.userText(p.Text, "<session_context>")
			}
		}
	}
	return req, nil
}

func (g generateContent) answer(out events, _ string, req *Request, reply Reply, cost Usage) error {
	part := `{"text":` + quote(reply.text) + `}`
	if reply.action != say {
		tool, args := geminiCall(reply)
		if err := req.need(tool); err != nil {
			return err
		}
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, tool, args)
	}
	// Thoughts are charged as output, and counted apart from it.
	const thoughts = 2
	prompt := cost.Input + cost.Cached
	body := fmt.Sprintf(`{"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],`+
		`"usageMetadata":{"promptTokenCount":%d,"cachedContentTokenCount":%d,"candidatesTokenCount":%d,`+
		`"thoughtsTokenCount":%d,"totalTokenCount":%d}}`,
		part, prompt, cost.Cached, cost.Output-thoughts, thoughts, prompt+cost.Output)
	if !g.streamed {
		writeJSON(out.w, http.StatusOK, body)
		return nil
	}
	out.w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(out.w, "data: %s\n\n", body)
	return nil
}

func geminiCall(reply Reply) (tool, args string) {
	switch reply.action {
	case shell:
		return "run_shell_command", `{"command":` + quote(reply.text) + `}`
	case read:
		return "read_file", `{"file_path":` + quote(reply.path) + `}`
	case write:
		return "write_file", `{"file_path":` + quote(reply.path) + `,"content":` + quote(reply.text) + `}`
	}
	return strings.ReplaceAll(reply.tool, "__", "_"), reply.text
}

func (generateContent) refuse(w http.ResponseWriter, reply Reply) {
	status, message, details := reply.status, "scripted failure", ""
	switch reply.action {
	case overflow:
		status, message = http.StatusBadRequest, "The input token count (2000000) exceeds the maximum number of tokens allowed (1048576)."
	case limit:
		status = http.StatusTooManyRequests
		details = fmt.Sprintf(`{"@type":"type.googleapis.com/google.rpc.RetryInfo","retryDelay":"%.3fs"}`, time.Until(reply.resets).Seconds())
	}
	name := "INTERNAL"
	switch status {
	case http.StatusBadRequest:
		name = "INVALID_ARGUMENT"
	case http.StatusUnauthorized:
		name = "UNAUTHENTICATED"
	case http.StatusTooManyRequests:
		name = "RESOURCE_EXHAUSTED"
	}
	writeJSON(w, status, fmt.Sprintf(`{"error":{"code":%d,"message":%q,"status":%q,"details":[%s]}}`, status, message, name, details))
}

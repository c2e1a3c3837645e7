package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

// responses is OpenAI's protocol, with the tools of Codex. Its models call
// those from JavaScript, which they pass to one tool, exec.
type responses struct{}

func init() { speak("POST /v1/responses", responses{}) }

type codexTool struct {
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Tools       []codexTool `json:"tools"` // of a namespace
}

// nestedTool matches the heading under which exec describes a tool.
var nestedTool = regexp.MustCompile("(?m)^### `(\\w+)`")

func (responses) parse(body []byte) (*Request, error) {
	var in struct {
		Model        string      `json:"model"`
		Instructions string      `json:"instructions"`
		Tools        []codexTool `json:"tools"`
		Input        []struct {
			Type    string      `json:"type"`
			Role    string      `json:"role"`
			Content content     `json:"content"`
			Output  content     `json:"output"`
			Tools   []codexTool `json:"tools"`
		} `json:"input"`
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return nil, err
	}
	req := &Request{Model: in.Model, System: in.Instructions, Tools: toolNames(in.Tools)}
	for _, item := range in.Input {
		req.Tools = append(req.Tools, toolNames(item.Tools)...)
		switch {
		case item.Type == "custom_tool_call_output":
			status, text, _ := strings.Cut(item.Output.text(), "Output:\n")
			req.Results = append(req.Results, Result{
				Text:   strings.TrimPrefix(text, "\n"),
				Failed: !strings.HasPrefix(status, "Script completed"),
			})
		case item.Role == "developer" || item.Role == "system":
			req.System += "\n" + item.Content.text()
		case item.Role == "user":
			for _, p := range item.Content {
				req.userText(p.Text, "# AGENTS.md instructions", "<environment_context>", "<turn_aborted>")
			}
		}
	}
	return req, nil
}

func toolNames(tools []codexTool) []string {
	var names []string
	for _, tool := range tools {
		if len(tool.Tools) > 0 {
			names = append(names, toolNames(tool.Tools)...)
			continue
		}
		names = append(names, tool.Name)
		for _, match := range nestedTool.FindAllStringSubmatch(tool.Description, -1) {
			names = append(names, match[1])
		}
	}
	return names
}

func (responses) answer(out events, id string, req *Request, reply Reply, cost Usage) error {
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":` + quote(reply.text) + `}]}`
	if reply.action != say {
		tool, script := codexCall(reply)
		for _, tool := range []string{"exec", tool} {
			if err := req.need(tool); err != nil {
				return err
			}
		}
		item = fmt.Sprintf(`{"type":"custom_tool_call","call_id":"call_%s","namespace":"functions","name":"exec","input":%s}`,
			id, quote("// @exec: {\"yield_time_ms\": 600000}\n"+script))
	}
	input := cost.Input + cost.Cached
	out.send("response.created", `"response":{"id":"resp_%s"}`, id)
	out.send("response.output_item.done", `"item":%s`, item)
	out.send("response.completed", `"response":{"id":"resp_%s","usage":{"input_tokens":%d,`+
		`"input_tokens_details":{"cached_tokens":%d},"output_tokens":%d,"total_tokens":%d}}`,
		id, input, cost.Cached, cost.Output, input+cost.Output)
	return nil
}

const shellScript = `
let run = await tools.exec_command({cmd: %s}), output = run.output;
while (run.exit_code == null) {
  run = await tools.write_stdin({session_id: run.session_id});
  output += run.output;
}
text(output);
if (run.exit_code !== 0) throw new Error("exit code " + run.exit_code);`

const callScript = `
const result = await tools.%s(%s), said = result.content.map(part => part.text).join("\n");
if (result.isError) throw new Error(said);
text(said);`

func codexCall(reply Reply) (tool, script string) {
	switch reply.action {
	case shell:
		return "exec_command", fmt.Sprintf(shellScript, quote(reply.text))
	case read:
		return codexCall(Shell("cat -- '" + strings.ReplaceAll(reply.path, "'", `'\''`) + "'"))
	case write:
		return "apply_patch", "text(await tools.apply_patch(" + quote(patch(addFile(reply))) + "));"
	}
	return reply.tool, fmt.Sprintf(callScript, reply.tool, reply.text)
}

// patch wraps changes in the format of OpenAI's apply_patch tool.
func patch(changes string) string { return "*** Begin Patch\n" + changes + "\n*** End Patch" }

func addFile(reply Reply) string {
	return "*** Add File: " + reply.path + "\n+" + strings.ReplaceAll(strings.TrimSuffix(reply.text, "\n"), "\n", "\n+")
}

func (responses) refuse(w http.ResponseWriter, reply Reply) {
	switch reply.action {
	case overflow:
		writeJSON(w, http.StatusBadRequest, `{"error":{"code":"context_length_exceeded","message":"scripted failure"}}`)
	case limit:
		resets := strconv.FormatInt(reply.resets.Unix(), 10)
		w.Header().Set("X-Codex-Primary-Used-Percent", "100")
		w.Header().Set("X-Codex-Primary-Window-Minutes", "300")
		w.Header().Set("X-Codex-Primary-Reset-At", resets)
		writeJSON(w, http.StatusTooManyRequests, `{"error":{"type":"usage_limit_reached","resets_at":`+resets+`}}`)
	default:
		writeJSON(w, reply.status, `{"error":{"message":"scripted failure"}}`)
	}
}

package claude

import (
	"strings"

	"github.com/tewake/tewake/internal/agent/stream"
)

func (claude) Describe(line []byte) []string {
	var e event
	if !stream.Decode(line, &e) || e.Type == "" {
		return stream.Verbatim(line)
	}
	switch {
	case e.Type == "system" && e.Subtype == "api_retry":
		return []string{"retrying: " + e.retryReason()}
	case e.Type == "result" && e.IsError:
		return []string{"error: " + e.problem()}
	case e.Error != "": // the result repeats it
		return nil
	}
	var text []string
	for _, b := range e.Message.Content {
		switch {
		case b.Type == "text" && e.Type == "assistant" && strings.TrimSpace(b.Text) != "":
			text = append(text, strings.TrimSpace(b.Text))
		case b.Type == "tool_use":
			text = append(text, "> "+describeCall(b.Name, b.Input))
		case b.Type == "tool_result" && b.IsError:
			text = append(text, "  failed: "+stream.Brief(b.resultText()))
		}
	}
	return text
}

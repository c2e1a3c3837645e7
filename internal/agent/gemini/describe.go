package gemini

import (
	"strings"

	"github.com/tewake/tewake/internal/agent/stream"
)

func (gemini) Describe(line []byte) []string {
	var e event
	if !stream.Decode(line, &e) || e.Type == "" {
		return stream.Verbatim(line)
	}
	switch {
	case e.Type == "message" && e.Role == "assistant" && strings.TrimSpace(e.Content) != "":
		return []string{strings.TrimSpace(e.Content)}
	case e.Type == "tool_use":
		return []string{"> " + e.call()}
	case e.Type == "tool_result" && e.Status == "error":
		return []string{"  failed: " + stream.Brief(e.Error.Message)}
	case e.Type == "error":
		return []string{e.Severity + ": " + e.Message}
	case e.Type == "result" && e.Error.Message != "":
		return []string{"error: " + e.Error.Message}
	}
	return nil
}

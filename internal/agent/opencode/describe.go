package opencode

import (
	"fmt"
	"strings"

	"github.com/tewake/tewake/internal/agent/stream"
)

func (opencode) Describe(line []byte) []string {
	if logged, ok := parseEntry(line); ok {
		if logged.message == logFailed {
			return []string{"request failed: " + logged.err}
		}
		return nil
	}
	var e event
	if !stream.Decode(line, &e) || e.Type == "" {
		return stream.Verbatim(line)
	}
	switch text := strings.TrimSpace(e.Part.Text); {
	case e.Type == "text" && text != "":
		return []string{text}
	case e.Type == "tool_use":
		if why := e.Part.whyFailed(); why != "" {
			return []string{"> " + e.Part.call(), "  failed: " + stream.Brief(why)}
		}
		return []string{"> " + e.Part.call()}
	case e.Type == "error":
		return []string{"error: " + e.Error.String()}
	}
	return nil
}

// whyFailed is empty for a call that succeeded.
func (p *part) whyFailed() string {
	switch {
	case p.refused():
		return "not allowed"
	case p.Tool == "invalid": // stands for a call of a tool that was not offered
		return p.State.Input.Error
	case p.State.Metadata.Exit != 0:
		return fmt.Sprintf("exit code %d", p.State.Metadata.Exit)
	}
	return p.State.Error
}

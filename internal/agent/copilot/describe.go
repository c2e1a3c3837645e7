package copilot

import (
	"fmt"
	"strings"

	"github.com/tewake/tewake/internal/agent/stream"
)

func (copilot) Describe(line []byte) []string {
	var e event
	if !stream.Decode(line, &e) || e.Type == "" {
		return stream.Verbatim(line)
	}
	switch d := &e.Data; {
	case e.Type == "assistant.message" && strings.TrimSpace(d.Content) != "":
		return []string{strings.TrimSpace(d.Content)}
	case e.Type == "tool.execution_start":
		return []string{"> " + e.call()}
	case e.Type == "tool.execution_complete" && d.Error.Message != "":
		return []string{"  failed: " + stream.Brief(d.Error.Message)}
	case e.Type == "tool.execution_complete" && d.Shell.ExitCode != 0:
		return []string{fmt.Sprintf("  failed: exit code %d", d.Shell.ExitCode)}
	case e.Type == "model.call_failure":
		return []string{"request failed: " + d.reason()}
	case e.Type == "session.warning":
		return []string{"warning: " + d.Message}
	case e.Type == "session.error":
		return []string{"error: " + d.Message}
	}
	return nil
}

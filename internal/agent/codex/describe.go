package codex

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/tewake/tewake/internal/agent/stream"
)

func (codex) Describe(line []byte) []string {
	// Codex tries to renew its bundled skills among the user's own, which the sandbox keeps read-only.
	if bytes.Contains(line, []byte("failed to install system skills")) && line[0] != '{' {
		return nil
	}
	var e event
	if !stream.Decode(line, &e) || e.Type == "" {
		return stream.Verbatim(line)
	}
	switch e.Type {
	case "item.started":
		// A command may run for long. Other calls are shown once they are complete.
		if e.Item.Type == "command_execution" {
			return []string{"> " + e.Item.call()}
		}
	case "item.completed":
		return e.Item.describe()
	case "error":
		// Unless it is a retry notice, turn.failed repeats it.
		if reason := retryReason(e.Message); reason != e.Message {
			return []string{"retrying: " + reason}
		}
	case "turn.failed":
		return []string{"error: " + e.Error.Message}
	}
	return nil
}

func (it *item) describe() []string {
	var text []string
	switch call := it.call(); {
	case it.Type == "agent_message" && strings.TrimSpace(it.Text) != "":
		return []string{strings.TrimSpace(it.Text)}
	case it.Type == "error":
		return []string{"warning: " + it.Message}
	case call != "" && it.Type != "command_execution":
		text = append(text, "> "+call)
	}
	if it.Status == "failed" || it.Status == "declined" {
		text = append(text, "  failed: "+stream.Brief(it.whyFailed()))
	}
	return text
}

func (it *item) whyFailed() string {
	switch {
	case it.ExitCode != 0:
		return fmt.Sprintf("exit code %d", it.ExitCode)
	case len(it.Result.Content) > 0:
		return it.Result.Content[0].Text
	}
	return cmp.Or(it.Error.Message, it.Status)
}

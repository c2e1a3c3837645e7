package steps

import (
	"strings"

	"github.com/tewake/tewake/internal/text"
)

// CommitMessage returns the message of a change that lands. Its parts may be an
// agent's text, which is kept from posing as a trailer or an escape sequence.
func CommitMessage(subject, body string, trailers ...string) string {
	parts := []string{text.Line(subject, 0)}
	if body = text.Line(body, 0); body != "" {
		parts = append(parts, text.Wrap(body, 72))
	}
	return strings.Join(append(parts, strings.TrimSpace(strings.Join(trailers, "\n"))), "\n\n") + "\n"
}

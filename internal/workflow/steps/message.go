package steps

import (
	"strings"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/text"
)

// CommitMessage returns the message of a change that lands, with the run's
// trailer first. Subject and body may be an agent's text, which is kept from
// posing as a trailer or an escape sequence.
func CommitMessage(s *engine.Scope, subject, body string, trailers ...string) string {
	parts := []string{text.Line(subject, 0)}
	if body = text.Line(body, 0); body != "" {
		parts = append(parts, text.Wrap(body, 72))
	}
	trailers = append([]string{"Tewake-Run: " + s.RunID()}, trailers...)
	return strings.Join(append(parts, strings.TrimSpace(strings.Join(trailers, "\n"))), "\n\n") + "\n"
}

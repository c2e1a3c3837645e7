package stream

import (
	"strings"
	"unicode/utf8"
)

// briefLength is how many characters of a tool call or its error are shown.
const briefLength = 200

// Brief returns the start of text, on one line.
func Brief(text string) string {
	const enough = briefLength * utf8.UTFMax
	cut := len(text) > enough
	runes := []rune(strings.Join(strings.Fields(text[:min(len(text), enough)]), " "))
	if cut || len(runes) > briefLength {
		return strings.TrimSuffix(string(runes[:min(len(runes), briefLength)]), "\uFFFD") + "…"
	}
	return string(runes)
}

// Verbatim is the description of a line that is not an event.
func Verbatim(line []byte) []string {
	return []string{strings.TrimRight(string(line), "\r\n")}
}

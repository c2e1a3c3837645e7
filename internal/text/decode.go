// Package text turns the bytes of people's files into text, and text from
// outside into something that is safe to show.
package text

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/tewake/tewake/internal/fault"
)

// Decode returns data as text with no byte-order mark and with LF line ends.
// Data that is not UTF-8 is a *fault.Input that names the file.
func Decode(name string, data []byte) (string, error) {
	const remedy = "Save the file as UTF-8."
	s := string(data)
	switch {
	case strings.HasPrefix(s, "\xff\xfe"), strings.HasPrefix(s, "\xfe\xff"):
		return "", fault.New("%s is UTF-16, not UTF-8", name).Remedy(remedy)
	case strings.Contains(s, "\x00"):
		return "", fault.New("%s is not UTF-8 text: it holds NUL bytes, as UTF-16 and binary files do", name).Remedy(remedy)
	}
	s = strings.TrimLeft(s, "\ufeff")
	s = strings.ReplaceAll(s, "\r\n", "\n")
	s = strings.ReplaceAll(s, "\r", "\n")
	number := 0
	for line := range strings.Lines(s) {
		if number++; !utf8.ValidString(line) {
			return "", fault.New("%s:%d: the text is not UTF-8; it may be Shift_JIS or Windows-1252", name, number).Remedy(remedy)
		}
	}
	return s, nil
}

// EncodeLike undoes Decode: it returns s with the byte-order mark and the line
// ends of model.
func EncodeLike(model []byte, s string) string {
	if bytes.Contains(model, []byte("\r\n")) {
		s = strings.ReplaceAll(s, "\n", "\r\n")
	}
	if bytes.HasPrefix(model, []byte("\ufeff")) {
		s = "\ufeff" + s
	}
	return s
}

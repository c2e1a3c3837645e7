package redact

import (
	"bytes"
	"encoding/json"
)

// JSON masks values inside the strings of doc, however they are escaped, and
// leaves all else as it is. A doc that is not valid JSON is masked as text.
func (m *Masker) JSON(doc json.RawMessage) json.RawMessage {
	if !json.Valid(doc) {
		return json.RawMessage(m.String(string(doc)))
	}
	var out []byte
	for {
		start := bytes.IndexByte(doc, '"')
		if start < 0 {
			return append(out, doc...)
		}
		end := start + 1
		for ; doc[end] != '"'; end++ {
			if doc[end] == '\\' {
				end++
			}
		}
		out = append(append(out, doc[:start]...), m.literal(doc[start:end+1])...)
		doc = doc[end+1:]
	}
}

// literal masks one JSON string.
func (m *Masker) literal(quoted []byte) []byte {
	var text string
	_ = json.Unmarshal(quoted, &text) // it comes from a valid document
	if masked := m.String(text); masked != text {
		return quote(masked, false)
	}
	return quoted
}

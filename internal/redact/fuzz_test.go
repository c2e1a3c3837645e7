package redact

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzMask(f *testing.F) {
	f.Add("hunter2-hunter2", "a hunter2-", "hunter2\n", uint8(3))
	f.Add("aaaaaaaa", "aaa", "a", uint8(0))
	f.Add("quo\"te<\\\n>é", `\`, `"`, uint8(1))
	f.Fuzz(func(t *testing.T, secret, before, after string, size uint8) {
		secret = strings.TrimSpace(secret)
		if len(secret) < minLength || strings.ContainsAny(secret, "[]") || strings.Contains(Mask, secret) { // the mask could spell it
			t.Skip()
		}
		var m Masker
		m.Add(secret)
		text := before + secret + after
		masked := m.String(text)
		if strings.Contains(masked, secret) || !strings.Contains(masked, Mask) {
			t.Errorf("%q is masked as %q", text, masked)
		}

		var streamed strings.Builder
		w := m.Writer(&streamed)
		for piece := range slices.Chunk([]byte(text), int(size)+1) {
			_, _ = w.Write(piece)
		}
		if err := w.Close(); err != nil || streamed.String() != masked {
			t.Errorf("in pieces, %q is masked as %q and not %q: %v", text, streamed.String(), masked, err)
		}

		if utf8.ValidString(text) {
			doc, _ := json.Marshal([]string{text})
			var back []string
			if err := json.Unmarshal(m.JSON(doc), &back); err != nil || back[0] != masked && utf8.ValidString(masked) {
				t.Errorf("%s is masked as %s: %v", doc, m.JSON(doc), err)
			}
		}
		if other := []byte(before); json.Valid(other) && !json.Valid(m.JSON(other)) {
			t.Errorf("masked, %s is no JSON", other)
		}
	})
}

func FuzzInPrivateFile(f *testing.F) {
	f.Add("A=\"b\nC='d", ".env")
	f.Add(`{"a": ["x://u:p@h"]}`, "a.json")
	f.Fuzz(func(t *testing.T, before, name string) {
		var m Masker
		m.Add(InPrivateFile(name, []byte(before))...)
		m.Add(InPrivateFile(".env", []byte("\n"+before+"\nLAST_TOKEN=the-last-value\n"))...)
		if !m.Finds("the-last-value") {
			t.Errorf("a line after %q is not read", before)
		}
	})
}

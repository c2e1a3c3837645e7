// Package redact masks the values of credential variables in what tewake
// stores. It knows a value as it is and as JSON spells it, and no other encoding.
package redact

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// Mask is what stands in place of a value.
const Mask = "[redacted]"

// minLength spares short values, which ordinary text is likely to contain.
const minLength = 8

var credentialName = regexp.MustCompile(
	`(?i)(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|APIKEY|(^|_)(KEY|KEY_BASE|PASS|PAT|AUTH)|_PWD)$`)

// Masker masks a fixed set of values. It is safe for concurrent use. The zero
// value masks nothing.
type Masker struct {
	// secrets holds the values by their first byte, longest first.
	secrets [256][][]byte
}

// IsCredential tells such a variable by its name, as one that ends in _TOKEN, _KEY or _PASSWORD.
func IsCredential(name string) bool { return credentialName.MatchString(name) }

// FromEnv returns a Masker for the credentials among NAME=value entries.
func FromEnv(environ []string) *Masker {
	m := &Masker{}
	m.AddEnv(environ)
	return m
}

// AddEnv masks the credentials among more entries. No other call may be under way.
func (m *Masker) AddEnv(environ []string) {
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if IsCredential(name) {
			m.Add(value)
		}
	}
}

// Add masks one more value. No other call may be under way.
func (m *Masker) Add(value string) {
	if value = strings.TrimSpace(value); len(value) < minLength {
		return
	}
	m.add([]byte(value))
	for _, html := range []bool{false, true} {
		quoted := quote(value, html)
		m.add(quoted[1 : len(quoted)-1])
	}
}

// AddLines masks each line of the values too, since a diff puts a sign before
// every one. No other call may be under way.
func (m *Masker) AddLines() {
	for _, secret := range slices.Concat(m.secrets[:]...) {
		if bytes.ContainsRune(secret, '\n') {
			for line := range bytes.Lines(secret) {
				m.Add(string(line))
			}
		}
	}
}

func (m *Masker) add(secret []byte) {
	list := &m.secrets[secret[0]]
	if !slices.ContainsFunc(*list, func(known []byte) bool { return bytes.Equal(known, secret) }) {
		*list = append(*list, secret)
		slices.SortFunc(*list, func(a, b []byte) int { return cmp.Compare(len(b), len(a)) })
	}
}

// String returns s with every value masked.
func (m *Masker) String(s string) string {
	masked, _ := m.mask(nil, []byte(s), false)
	return string(masked)
}

// mask appends text to out with every value masked. If more text may follow,
// it stops at an ending that could begin a value, and returns that as rest.
func (m *Masker) mask(out, text []byte, more bool) (masked, rest []byte) {
	copied := 0
	for i := 0; i < len(text); i++ {
		for _, secret := range m.secrets[text[i]] {
			if bytes.HasPrefix(text[i:], secret) {
				out = append(append(out, text[copied:i]...), Mask...)
				copied = i + len(secret)
				i = copied - 1
				break
			}
			if more && bytes.HasPrefix(secret, text[i:]) {
				return append(out, text[copied:i]...), text[i:]
			}
		}
	}
	return append(out, text[copied:]...), nil
}

// quote returns s as a JSON string, with or without escapes for HTML.
func quote(s string, html bool) []byte {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(html)
	_ = enc.Encode(s) // a string always encodes
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}

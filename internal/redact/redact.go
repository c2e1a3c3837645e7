// Package redact finds the credentials in variables and in private files, and
// masks them in text. It knows a value as it is, as JSON spells it and as a URL
// does, and in no other encoding.
package redact

import (
	"bytes"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Mask is what stands in place of a value.
const Mask = "[redacted]"

// Ordinary text is likely to contain a short value, and less so one that mixes
// letters and digits.
const (
	minLength      = 8
	minMixedLength = 6
)

// Masker masks a growing set of values. It is safe for concurrent use, and masking
// takes no lock. The zero value and nil mask nothing.
type Masker struct {
	current atomic.Pointer[matcher]

	mu       sync.Mutex // held while the values change
	values   map[string]bool
	reviewed map[string]bool // by Learn
}

// FromEnv returns a Masker for the credentials among NAME=value entries.
func FromEnv(environ []string) *Masker {
	m := &Masker{}
	m.Add(InEnv(environ)...)
	return m
}

// Add masks more values, other than those that Learn has found to be public.
func (m *Masker) Add(values ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.change(m.unreviewed(values), nil)
}

// Learn masks more values too, but first has findPublic pick out those that are no
// secret. These are not masked from then on, even if Add has had them. findPublic
// is asked about each value once. If it fails, all are masked.
func (m *Masker) Learn(values []string, findPublic func(values []string) ([]string, error)) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	values = m.unreviewed(values)
	if len(values) == 0 {
		return nil
	}
	public, err := findPublic(values)
	if err != nil {
		m.change(values, nil)
		return err
	}
	if m.reviewed == nil {
		m.reviewed = map[string]bool{}
	}
	for _, value := range values {
		m.reviewed[value] = true
	}
	m.change(values, public)
	return nil
}

// unreviewed returns the values that are long enough to mask, and new to Learn. Each
// line of a value counts as one more, since a diff puts a sign before every line.
func (m *Masker) unreviewed(values []string) []string {
	var all []string
	for _, value := range values {
		all = append(all, strings.TrimSpace(value))
		for line := range strings.Lines(value) {
			all = append(all, strings.TrimSpace(line))
		}
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(value string) bool {
		isKeyBoundary := strings.HasPrefix(value, "-----") && strings.HasSuffix(value, "-----") && strings.Count(value, "-----") == 2
		return m.reviewed[value] || isShort(value) || isKeyBoundary
	})
}

func isShort(value string) bool {
	return len(value) < minMixedLength || len(value) < minLength && !mixesLettersAndDigits(value)
}

// change adds some values, and then removes others.
func (m *Masker) change(add, remove []string) {
	if len(add) == 0 {
		return
	}
	if m.values == nil {
		m.values = map[string]bool{}
	}
	for _, value := range add {
		m.values[value] = true
	}
	for _, value := range remove {
		delete(m.values, value)
	}
	var spellings []string
	for value := range m.values {
		spellings = append(spellings, value, url.QueryEscape(value), url.PathEscape(value))
		for _, html := range []bool{false, true} {
			quoted := quote(value, html)
			spellings = append(spellings, string(quoted[1:len(quoted)-1]))
		}
	}
	m.current.Store(newMatcher(spellings))
}

// matcher returns nil if there is nothing to mask.
func (m *Masker) matcher() *matcher {
	if m == nil {
		return nil
	}
	return m.current.Load()
}

// Finds reports whether s holds one of the values.
func (m *Masker) Finds(s string) bool {
	_, length := m.matcher().find(s)
	return length > 0
}

// String returns s with every value masked.
func (m *Masker) String(s string) string {
	masked, _ := m.matcher().mask(s, false)
	return masked
}

// quote returns s as a JSON string, with or without escapes for HTML.
func quote(s string, html bool) []byte {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(html)
	_ = enc.Encode(s) // a string always encodes
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}

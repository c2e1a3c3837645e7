package redact

import (
	"cmp"
	"slices"
	"strings"
)

// prefixLength is how many bytes a matcher looks up at each place. No value is shorter.
const prefixLength = 4

// A matcher finds a fixed set of strings, at a speed that hardly depends on their
// number. It never changes. nil finds nothing.
type matcher struct {
	sorted   []string
	byPrefix map[uint32][]string // longest first
	longest  int
	// mayStart is indexed by the hash of a prefix, and rules out nearly every place.
	mayStart [1 << 16]bool
}

func newMatcher(values []string) *matcher {
	if len(values) == 0 {
		return nil
	}
	slices.Sort(values)
	m := &matcher{sorted: slices.Compact(values), byPrefix: map[uint32][]string{}}
	for _, value := range m.sorted {
		prefix := prefixOf(value)
		m.mayStart[hash(prefix)] = true
		m.byPrefix[prefix] = append(m.byPrefix[prefix], value)
		m.longest = max(m.longest, len(value))
	}
	for _, list := range m.byPrefix {
		slices.SortFunc(list, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	}
	return m
}

func prefixOf(s string) uint32 {
	return uint32(s[3])<<24 | uint32(s[2])<<16 | uint32(s[1])<<8 | uint32(s[0])
}

func hash(prefix uint32) uint16 { return uint16(prefix * 0x9e3779b1 >> 16) }

// find returns where the first value in text starts, and the length of the longest
// one there. The length is 0 if there is none.
func (m *matcher) find(text string) (start, length int) {
	if m == nil {
		return 0, 0
	}
	for i := 0; i+prefixLength <= len(text); i++ {
		prefix := prefixOf(text[i : i+prefixLength])
		if !m.mayStart[hash(prefix)] {
			continue
		}
		for _, value := range m.byPrefix[prefix] {
			if strings.HasPrefix(text[i:], value) {
				return i, len(value)
			}
		}
	}
	return 0, 0
}

// unfinished returns where the longest ending of text starts that more text could
// make into a value. It returns len(text) if there is none.
func (m *matcher) unfinished(text string) int {
	for i := max(0, len(text)-m.longest+1); i < len(text); i++ {
		next, isValue := slices.BinarySearch(m.sorted, text[i:])
		if isValue {
			next++
		}
		if next < len(m.sorted) && strings.HasPrefix(m.sorted[next], text[i:]) {
			return i
		}
	}
	return len(text)
}

// mask returns text with every value masked. If more text may follow, it stops at
// an ending that could begin a value, and returns that as rest.
func (m *matcher) mask(text string, more bool) (masked, rest string) {
	if m == nil {
		return text, ""
	}
	var out strings.Builder
	for {
		start, length := m.find(text)
		end := len(text)
		if more && (length == 0 || len(text)-start < m.longest) {
			end = m.unfinished(text)
		}
		if length == 0 || end <= start {
			if out.Len() == 0 {
				return text[:end], text[end:]
			}
			out.WriteString(text[:end])
			return out.String(), text[end:]
		}
		out.WriteString(text[:start])
		out.WriteString(Mask)
		text = text[start+length:]
	}
}

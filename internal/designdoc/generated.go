package designdoc

import "strings"

// The marks around a part of a document that code writes. No rule reads it.
const (
	generatedBegins = "<!-- tewake: generated; edits from here to the end mark are not kept -->"
	generatedEnds   = "<!-- tewake: end -->"
)

func cutGenerated(s string) (before, part, after string, ok bool) {
	begin := strings.LastIndex(s, generatedBegins)
	if begin < 0 {
		return s, "", "", false
	}
	part, after, ok = strings.Cut(s[begin+len(generatedBegins):], generatedEnds)
	return s[:begin], part, after, ok
}

func withoutGenerated(s string) string {
	if before, part, after, ok := cutGenerated(s); ok {
		return before + lineEnds(part) + after
	}
	return s
}

// Generated returns the part of a document that code wrote, or "".
func Generated(document string) string {
	_, part, _, _ := cutGenerated(document)
	return part
}

// WithGenerated returns a document with part in place of what code wrote in it
// before, or else at its end.
func WithGenerated(document, part string) string {
	before, _, after, ok := cutGenerated(document)
	if !ok {
		before, after = strings.TrimLeft(strings.TrimRight(document, "\n")+"\n\n", "\n"), "\n"
	}
	return before + generatedBegins + "\n\n" + strings.ReplaceAll(strings.TrimSpace(part), "<!--", "&lt;!--") + "\n\n" + generatedEnds + after
}

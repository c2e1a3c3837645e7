package testrun

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"strconv"
	"sync"
	"unicode/utf8"
)

// maxXMLText is how much is kept of a text or of an attribute's value.
const maxXMLText = 16 << 10

var xmlEntity = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);`) })

// An xmlFilter prepares a report for encoding/xml, which holds each text in
// memory and refuses control characters. Reports hold all that the tests printed,
// colours included. The filter cuts long texts, and replaces what is not allowed.
type xmlFilter struct {
	in  *bufio.Reader
	out bytes.Buffer
	// until is what ends the current part: "<" for text, ">" for a tag, a quote for
	// an attribute's value, "]]>" or "-->".
	until string
	size  int // of the current part
}

func newXMLFilter(r io.Reader) *xmlFilter { return &xmlFilter{in: bufio.NewReader(r), until: "<"} }

func (f *xmlFilter) Read(p []byte) (int, error) {
	for f.out.Len() < len(p) {
		char, size, err := f.in.ReadRune()
		if err != nil && f.out.Len() == 0 {
			return 0, err
		}
		if err != nil {
			break
		}
		if char == utf8.RuneError && size == 1 { // most likely Latin-1
			_ = f.in.UnreadRune() // cannot fail after ReadRune
			latin, _ := f.in.ReadByte()
			char = rune(latin)
		}
		f.take(char)
	}
	return f.out.Read(p)
}

func (f *xmlFilter) take(char rune) {
	switch {
	case f.until == ">" && (char == '"' || char == '\''):
		f.begin(string(char), string(char))
	case char == rune(f.until[0]) && f.skip(f.until[1:]):
		f.endPart()
	case char == '&' && len(f.until) == 1:
		f.entity()
	case f.size >= maxXMLText:
	case isXMLChar(char):
		f.size++
		f.out.WriteRune(char)
	default:
		f.out.WriteRune(utf8.RuneError)
		f.size++
	}
}

func (f *xmlFilter) endPart() {
	switch {
	case f.until == "<" && f.skip("![CDATA["):
		f.begin("<![CDATA[", "]]>")
	case f.until == "<" && f.skip("!--"):
		f.begin("<!--", "-->")
	case f.until == "<" || f.until == `"` || f.until == "'":
		f.begin(f.until, ">")
	default:
		f.begin(f.until, "<")
	}
}

func (f *xmlFilter) begin(written, until string) {
	f.out.WriteString(written)
	f.until = until
	f.size = 0
}

// skip consumes s if it comes next.
func (f *xmlFilter) skip(s string) bool {
	next, _ := f.in.Peek(len(s)) // a short result is no match
	if string(next) != s {
		return false
	}
	_, _ = f.in.Discard(len(s)) // it is in the buffer
	return true
}

// entity takes what follows an ampersand, so that a cut never splits it.
func (f *xmlFilter) entity() {
	if f.size >= maxXMLText {
		return
	}
	f.size++
	next, _ := f.in.Peek(12) // a short result is no match
	name := string(xmlEntity().Find(next))
	if name == "" {
		f.out.WriteString("&amp;")
		return
	}
	f.skip(name)
	if name[0] == '#' {
		digits, base := name[1:len(name)-1], 10
		if digits[0] == 'x' {
			digits, base = digits[1:], 16
		}
		code, err := strconv.ParseInt(digits, base, 32)
		if err != nil || !isXMLChar(rune(code)) {
			f.out.WriteRune(utf8.RuneError)
			return
		}
	}
	f.out.WriteString("&" + name)
}

func isXMLChar(char rune) bool {
	return char == '\t' || char == '\n' || char == '\r' || char >= ' ' && utf8.ValidRune(char) && char != 0xFFFE && char != 0xFFFF
}

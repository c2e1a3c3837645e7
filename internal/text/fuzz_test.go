package text

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	gmtext "github.com/yuin/goldmark/text"
)

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"\ufeffa\r\nb\rc\n", "\xff\xfea\x00", "日本\x82\xa0"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := Decode("a.md", data)
		if isText := utf8.Valid(data) && !bytes.Contains(data, []byte{0}); isText != (err == nil) {
			t.Fatalf("Decode(%q): %v", data, err)
		}
		if again, _ := Decode("a.md", []byte(EncodeLike(data, got))); again != got || strings.Contains(got, "\r") {
			t.Errorf("%q is read as %q, and once written back as %q", data, got, again)
		}
	})
}

func FuzzLine(f *testing.F) {
	f.Add("日本語 \x1b[31mred\r\n\ttext 👩‍👩‍👧", uint8(7))
	f.Fuzz(func(t *testing.T, s string, width uint8) {
		got := Line(s, int(width))
		if Printable(got) != got || strings.ContainsAny(got, "\n\t") || width > 0 && ansi.StringWidth(got) > int(width) {
			t.Errorf("Line(%q, %d) = %q", s, width, got)
		}
	})
}

// A Markdown parser must find nothing but code in what Fence and Code give.
func FuzzQuoting(f *testing.F) {
	f.Add("```\n# out\n````` `` <b>")
	f.Add("`")
	f.Fuzz(func(t *testing.T, s string) {
		parse := func(source string) ast.Node { return goldmark.DefaultParser().Parse(gmtext.NewReader([]byte(source))) }
		if doc := parse(Fence(s) + "\n\nafter"); doc.ChildCount() != 2 || doc.FirstChild().Kind() != ast.KindFencedCodeBlock {
			t.Errorf("%q is not one block", Fence(s))
		}
		if line := parse("a " + Code(s)).FirstChild(); Line(s, 0) != "" && (line.ChildCount() != 2 || line.LastChild().Kind() != ast.KindCodeSpan) {
			t.Errorf("%q is not one span", Code(s))
		}
	})
}

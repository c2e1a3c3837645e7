package text

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tewake/tewake/internal/fault"
)

func TestDecode(t *testing.T) {
	if got, err := Decode("f", []byte("\ufeffa\r\n計画\rb\n")); got != "a\n計画\nb\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for data, want := range map[string]string{
		"\xff\xfea\x00":        "plan.md is UTF-16",
		"a\x00b\x00":           "plan.md is not UTF-8",
		"ok\n\x8c\x76\x89\xe6": "plan.md:2: the text is not UTF-8",
	} {
		_, err := Decode("plan.md", []byte(data))
		if input, ok := errors.AsType[*fault.Input](err); !ok || !strings.HasPrefix(input.Message, want) {
			t.Errorf("%q gives %v, want %s", data, err, want)
		}
	}
}

func TestPrintable(t *testing.T) {
	for in, want := range map[string]string{
		"a\tb\n日本語":                    "a\tb\n日本語",
		"\x1b[31m赤\x1b[0m":             "赤",
		"a\x1b]0;title\x07b":           "ab",
		"a\x1b]52;never ended\nb":      "a\nb",
		"a\r\b\x00\x7f\u009b2Jb":       "a2Jb",
		"a\u202eb\u2066c\u200fd\u061c": "abcd",
		"a\xffb":                       "a\ufffdb",
	} {
		if got := Printable(in); got != want {
			t.Errorf("Printable(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestLine(t *testing.T) {
	for _, tc := range []struct {
		in    string
		width int
		want  string
	}{
		{" a\r\n\tb\rc ", 0, "a b c"},
		{"abcde", 5, "abcde"},
		{"abcdef", 5, "abcd…"},
		{"日本語です", 6, "日本…"},
		{"\x1b[1mabc\x1b[0m", 3, "abc"},
	} {
		if got := Line(tc.in, tc.width); got != tc.want {
			t.Errorf("Line(%q, %d) = %q, want %q", tc.in, tc.width, got, tc.want)
		}
	}
}

func FuzzPrintable(f *testing.F) {
	f.Add("\x1b]8;;あ\x1b\\b\x1bP\xc2\x9c")
	f.Add("\x1b]0;本日\x07")
	f.Fuzz(func(t *testing.T, s string) {
		got := Printable(s)
		if !utf8.ValidString(got) || strings.ContainsAny(got, "\x1b\r\a\u009b\u202e") || Printable(got) != got {
			t.Errorf("Printable(%q) = %q", s, got)
		}
	})
}

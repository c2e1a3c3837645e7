package slug

import (
	"net/url"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestMake(t *testing.T) {
	for request, want := range map[string]string{
		"Add user auth":                  "add-user-auth",
		"Please fix the parser's crash!": "fix-parsers-crash",
		"Crème brûlée für die Straße":    "creme-brulee-fur-die-strasse",
		"Ａｄｄ　ＡＰＩ ｖ２":                     "add-api-v2",
		"../../etc/passwd; rm -rf":       "etc-passwd-rm-rf",
		"ユーザー認証を追加して":                    "user-auth-add",
		"ﾕｰｻﾞ一覧にCSVエクスポートを実装":            "user-list-csv-export-implement",
		"ログイン画面のエラーログ":                   "login-screen-error-log",
		"カタログダウンロードを修正":                  "katarogu-download-fix",
		"タブレット対応":                        "taburetto-support",
		"チャットウィジェット":                     "chattowijetto",
		"よろしく":                           "task",
		"":                               "task",
		strings.Repeat("x", 99):          strings.Repeat("x", 32),

		"Move the settings page over to internationalised routes": "move-settings-page-over",
	} {
		if got := Make(request); got != want {
			t.Errorf("Make(%q) = %q, want %q", request, got, want)
		}
	}
}

func TestEveryGlossaryWordCanBeFound(t *testing.T) {
	for japanese, english := range glossary() {
		if got := Make(japanese); got != english {
			t.Errorf("Make(%q) = %q, want %q", japanese, got, english)
		}
	}
}

func FuzzMake(f *testing.F) {
	shape := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	f.Add("ーッャァヴ İ \xff")
	f.Fuzz(func(t *testing.T, request string) {
		if got := Make(request); !shape.MatchString(got) || len(got) > maxBytes {
			t.Errorf("Make(%q) = %q", request, got)
		}
	})
}

func TestSegment(t *testing.T) {
	for id, want := range map[string]string{
		"1.2": "1.2", "T_1-a": "T_1-a", "準備1": "準備1", "": "%", ".": "%2E", "..": "%2E%2E", "../x": "%2E%2E%2Fx",
		"a b": "a%20b", "a%20b": "a%2520b", "a.": "a%2E", "a..b": "a.%2Eb", "a.lock": "a%2Elock", "\xff": "%FF",
	} {
		if got := Segment(id); got != want {
			t.Errorf("Segment(%q) = %q, want %q", id, got, want)
		}
	}
}

// A segment that decodes to its ID is shared with no other.
func FuzzSegment(f *testing.F) {
	f.Add("../a\\b%2F\x00é.")
	f.Fuzz(func(t *testing.T, id string) {
		got := Segment(id)
		if back, _ := url.PathUnescape(got); back != id || !utf8.ValidString(got) || got[0] == '.' || strings.ContainsAny(got, "/\\\x00") {
			t.Errorf("Segment(%q) = %q", id, got)
		}
	})
}

package text_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tewake/tewake/internal/text"
)

var hiddenCases = map[string]string{
	"a <!-- HIDDEN --> b":                                                          "a  b",
	"a\r\n\r\n<!--\r\nHIDDEN\r\n\r\nHIDDEN\r\n--> b":                               "a\n\n b",
	"> a <!-- HIDDEN\n> HIDDEN --> b":                                              "> a  b",
	"- a\n  <!-- HIDDEN -->\n- b":                                                  "- a\n  \n- b",
	"a\n\n<!-- HIDDEN\n\nHIDDEN":                                                   "a",
	"<div>a<!--\n\nHIDDEN\n\n```\nHIDDEN\n```":                                     "a",
	"<div>a<p title='\n\nHIDDEN":                                                   "a",
	"<div>\n`<!-- HIDDEN -->`\n</div>":                                             "``",
	"\\`<!-- HIDDEN -->\\`":                                                        "\\`\\`",
	"a <?HIDDEN > HIDDEN?> <!HIDDEN> <![CDATA[HIDDEN]]> b":                         "a    b",
	"a <HIDDEN-TAG HIDDEN-WORD> <b title=\"HIDDEN\">b</b>":                         "a  b",
	"a <span hidden>HIDDEN <span>*HIDDEN*</span></span> b":                         "a  b",
	"<div style='display: none'>\n\nHIDDEN\n\n</div>\n\nb":                         "b",
	"<script>\nHIDDEN\n</script>\n\nthe <script> tag":                              "the  tag",
	"<details><summary>Log</summary>\n\na\n</details>":                             "Log\n\na",
	"<img alt=\"HIDDEN\" src=\"https://example.com/a.png\">":                       "![](https://example.com/a.png)",
	"a <a href=\"/b\" title=HIDDEN>c</a><a href=HIDDEN></a>":                       "a (/b) c",
	"[//]: # (HIDDEN)\n[x]: <> 'HIDDEN\nHIDDEN'\na":                                "a",
	"[comment]:\n  HIDDEN\n\na":                                                    "a",
	"[a][HIDDEN] [b]\n\n[HIDDEN]: /a 'HIDDEN'\n[b]: /b":                            "[a](/a) [b](/b)",
	"[a](/a \"HIDDEN\") [](/HIDDEN) [b](<HIDDEN HIDDEN>)":                          "[a](/a)  [b]()",
	"[![HIDDEN](/a.png 'HIDDEN')](/b)":                                             "[![](/a.png)](/b)",
	"a[^1]\n\n[^1]: b c\n[^2]: HIDDEN HIDDEN\n    HIDDEN":                          "a[^1]\n\n[^1]: b c",
	"[^1]: [^1]: HIDDEN HIDDEN\n\n`[^1]`<!-- [^1] -->":                             "`[^1]`",
	"| a |\n|---|\n| b | HIDDEN |":                                                 "| a |\n|---|\n| b |",
	"```go HIDDEN\na\n```":                                                         "```go\na\n```",
	"a\U000E0048\U000E0049\u200b\u2060\u00ad\ufe01\u3164\U000E0100b `c\U000E0048`": "ab `c`",
	"\u00e9\u200d\u200c\u200d a\u200d":                                             "\u00e9\u200d a",
	"a&#xE0048;&#8203;&ZeroWidthSpace;b":                                           "ab",
	"\u200b```\n<!-- HIDDEN -->":                                                   "```",
}

func TestShownLeavesOutWhatAPageHides(t *testing.T) {
	for markdown, want := range hiddenCases {
		if got := text.Shown(markdown); got != want {
			t.Errorf("Shown(%q) = %q, want %q", markdown, got, want)
		}
	}
}

func TestShownKeepsWhatAPageShows(t *testing.T) {
	for _, markdown := range []string{
		"# A title\n\n- [ ] **bold**, __init__.py, 1 < 2 > 0 &amp; [a](https://example.com/?a=1&b=2) <https://example.com>",
		"`<!-- shown -->` and ``a ` <b> &#8203;``",
		"```html\n<!-- shown -->\n[//]: # (shown)\n&#8203;\n```",
		"~~~\n<!-- shown",
		"a\n\n    <!-- shown -->",
		"> - ```\n>   <!-- shown -->\n>   ```",
		"a\n[b]: /shown",
		"a \\<!-- shown --> and <!-- shown",
		"| a | b |\n|---|---|\n| `<!-- c -->` | d \\| e |\n| f |\ng | h",
		"\U0001F468\u200d\U0001F469\u200d\U0001F467 \u2764\ufe0f\u200d\U0001F525 \u0645\u06cc\u200c\u0631\u0648\u0645 \u30ab\u3099",
	} {
		if got := text.Shown(markdown); got != markdown {
			t.Errorf("Shown(%q) = %q", markdown, got)
		}
	}
}

func FuzzShown(f *testing.F) {
	for markdown := range hiddenCases {
		f.Add(markdown)
	}
	f.Fuzz(func(t *testing.T, markdown string) {
		if strings.Contains(markdown, "7") || strings.Contains(markdown, "&#") {
			t.Skip()
		}
		got := text.Shown("<!-- 7 -->\n\n" + markdown + "\U000E0048")
		if !utf8.ValidString(got) || strings.ContainsAny(got, "7\U000E0048") {
			t.Errorf("Shown(%q) = %q", markdown, got)
		}
	})
}

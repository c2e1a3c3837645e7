package web

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		"**bold** and `<code>`":              "<strong>bold</strong> and <code>&lt;code&gt;</code>",
		"| a |\n|--:|\n| b<br>c |":           `<td align="right">b<br>c</td>`,
		"<script>alert(1)</script>":          "&lt;script&gt;alert(1)&lt;/script&gt;",
		"a List<T> of things":                "a List&lt;T&gt; of things",
		"[press](javascript:alert(1))":       `press <span class="raw">(javascript:alert(1))</span>`,
		"<javascript:alert(1)>":              "<p>javascript:alert(1)</p>",
		"[run](?run=2)":                      `run <span class="raw">(?run=2)</span>`,
		"[docs](https://example.com/?a=\"b)": `<a href="https://example.com/?a=&#34;b"`,
		"![logo](https://example.com/a.png)": "[image: logo https://example.com/a.png]",
		"\x1b[31mred\x1b]0;title\a 赤":        "<p>red 赤</p>",
		"<b>" + strings.Repeat("[", 20<<10):  "<pre>&lt;b&gt;[[[",
	} {
		if got := string(markdown(source, nil)); !strings.Contains(got, want) {
			t.Errorf("%.60q gives %.200q, want %q in it", source, got, want)
		}
	}
}

func TestMarkdownMakesOnlyHarmlessTags(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"<script>", "</script>", "<img src=x onerror=a>", "<!--", "-->", "<", ">", `"`, "&#106;", "&lt;", "[", "]", "![", "](", ")", "[a]: ", "[a]",
		"javascript:a", "JAVA\tSCRIPT:a", "data:text/html,a", "//example.com", "https://example.com", "`", "```", "\n", "\n\n", " ", "|", "|-|", "- [x] ", "# ", "\\", "a",
	})
	tag := regexp.MustCompile(`<[^>]*>?`)
	harmless := regexp.MustCompile(`^</?(p|br|hr|h\d|ul|ol|li|pre|code|em|strong|del|blockquote|table|thead|tbody|tr|th|td|input|span|a)` +
		`( href="https://[^"]*"| (class|title|target|rel|align|start|checked|disabled|type)="[^"]*")*>$`)
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(pieces, 1, 30).Draw(t, "pieces"), "")
		for _, found := range tag.FindAllString(string(markdown(source, nil)), -1) {
			if !harmless.MatchString(found) {
				t.Fatalf("%q gives %s", source, found)
			}
		}
	})
}

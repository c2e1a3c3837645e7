package web

import (
	"html/template"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/designdoc"
)

// inertText returns the text of rendered Markdown, which must load and run nothing.
func inertText(t *testing.T, rendered template.HTML) string {
	t.Helper()
	tags := strings.Fields("a blockquote br code del em h1 h2 h3 h4 h5 h6 hr input li ol p pre span strong table tbody td th thead tr ul")
	attributes := strings.Fields("align checked class disabled href id rel start target title type")
	var text strings.Builder
	for z := html.NewTokenizer(strings.NewReader(string(rendered))); z.Next() != html.ErrorToken; {
		token := z.Token()
		if token.Type == html.TextToken {
			text.WriteString(token.Data)
		} else if !slices.Contains(tags, token.Data) {
			t.Errorf("%v is in %s", token, rendered)
		}
		for _, a := range token.Attr {
			leads := func(prefix string) bool { return strings.HasPrefix(strings.ToLower(a.Val), prefix) }
			if !slices.Contains(attributes, a.Key) || a.Key == "href" && !slices.ContainsFunc([]string{"http://", "https://", "mailto:", "#"}, leads) {
				t.Errorf("%s=%q is in %s", a.Key, a.Val, rendered)
			}
		}
	}
	return text.String()
}

func FuzzMarkdown(f *testing.F) {
	f.Add("<script>a</script>\n\n[a](javascript:b) ![c](https://example.com/d \"e\") <x:y> <b onclick=f>\n```\"><i>\n```")
	f.Add("| a |\n|:-:|\n| ~~b~~<br>[c][d] |\n\n[d]: HTTPS://example.com/\"\n- [x] &lt;e&#62;")
	f.Fuzz(func(t *testing.T, source string) { inertText(t, markdown(source, nil)) })
}

// Links between documents change no word of them.
func FuzzCrossLinks(f *testing.F) {
	f.Add("# FR-001\n\nSee `FR-001`, **FR-002**, FR-001_x and <i>FR-002</i>.\n\n| FR-002 | a\\|b |\n|-|-|\n| ![FR-001](x) | &amp;FR-001 |")
	f.Add("[the other](../requirements/requirements.md#a) [FR-001](javascript:a)")
	set, err := designdoc.New(designdoc.Files{"requirements/requirements.md": "## FR-001 \"><b>\n\n## FR-002 Two\n"}, "docs")
	if err != nil || set.Lookup("FR-001") == nil {
		f.Fatalf("the set lacks its requirement: %v", err)
	}
	d := &design{DesignPapers: app.DesignPapers{Set: set}, page: &page{Static: true}}
	f.Fuzz(func(t *testing.T, source string) {
		linked := inertText(t, markdown(source, &document{d, "a/b.md", []int{1, 3}}))
		// The address of a link to a document is told only where it cannot be followed.
		if plain := inertText(t, markdown(source, nil)); linked != plain && !strings.Contains(source, "requirements") {
			t.Errorf("with links, %q reads %q", plain, linked)
		}
	})
}

func FuzzPatch(f *testing.F) {
	f.Add("a b/c", "++ b/x\ndiff --git a/x b/x\n@@ -1 +1 @@")
	f.Add("\"b/日本\"", "\x1b[2J")
	f.Fuzz(func(t *testing.T, name, content string) {
		patchOf(content)
		lines := strings.Count(content, "\n") + 1
		if name == "" || lines > 1000 {
			return
		}
		a, b := "a/"+name, "b/"+name
		if strconv.QuoteToASCII(name) != `"`+name+`"` {
			a, b = strconv.QuoteToASCII(a), strconv.QuoteToASCII(b)
		}
		got := patchOf("diff --git " + a + " " + b + "\n--- " + a + "\n+++ " + b + "\n@@ -0,0 +7 @@" + strings.ReplaceAll("\n"+content, "\n", "\n+") + "\n")
		if len(got.Files) != 1 {
			t.Fatalf("the patch has %d files", len(got.Files))
		}
		if file := got.Files[0]; file.Name != name || file.Added != lines || file.Removed != 0 || file.Lines[len(file.Lines)-1].New != 6+lines {
			t.Errorf("%d lines added to %q are read as %+v", lines, name, file)
		}
	})
}

func FuzzPlace(f *testing.F) {
	f.Add("run=7&view=design&file=a%26b%23c.md&page=-1&step=task-1/implementer/2&began=x")
	f.Fuzz(func(t *testing.T, query string) {
		values, _ := url.ParseQuery(query)
		at := placeOf(values)
		link, err := url.Parse(at.link("t"))
		if err != nil || placeOf(link.Query()) != at || at.Page < 0 {
			t.Errorf("%+v has the link %v: %v", at, link, err)
		}
	})
}

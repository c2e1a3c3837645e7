package web

import (
	"bytes"
	"html/template"
	"net/url"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/tewake/tewake/internal/text"
)

// Beyond these a text is shown as it is: parsing can take time by the square of its size.
const (
	mostMarkdown = 512 << 10
	longestLine  = 16 << 10
)

var converter = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), extension.Strikethrough, extension.TaskList),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(inert{}, 1))),
	)
})

// markdown renders text from outside. Its HTML is shown as text, its images are
// not loaded, and its links lead only to the web and to mail. doc is nil unless it
// is a design document.
func markdown(source string, doc *document) template.HTML {
	source = text.Printable(source)
	verbatim := func() template.HTML { return template.HTML("<pre>" + template.HTMLEscapeString(source) + "</pre>") }
	for line := range strings.Lines(source) {
		if len(source) > mostMarkdown || len(line) > longestLine {
			return verbatim()
		}
	}
	content := []byte(source)
	tree := converter().Parser().Parse(gmtext.NewReader(content))
	if doc != nil {
		doc.crossLink(tree, content)
	}
	var html bytes.Buffer
	if err := converter().Renderer().Render(&html, content, tree); err != nil {
		return verbatim()
	}
	return template.HTML(html.String())
}

// innerLink is a link that this package made. No Markdown parses to one.
type innerLink struct {
	ast.BaseInline
	id, href, title string
}

var kindInnerLink = ast.NewNodeKind("InnerLink")

func (*innerLink) Kind() ast.NodeKind              { return kindInnerLink }
func (n *innerLink) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

// inert renders the nodes by which Markdown could load or run something.
type inert struct{}

func (inert) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	// register has ends give what stands before a node's children, and after.
	register := func(kind ast.NodeKind, ends func(n ast.Node, source []byte) (before, after string)) {
		r.Register(kind, func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
			html, after := ends(n, source)
			if !entering {
				html = after
			}
			_, err := w.WriteString(html)
			return ast.WalkContinue, err
		})
	}
	escape := template.HTMLEscapeString
	register(ast.KindRawHTML, func(n ast.Node, source []byte) (string, string) {
		switch tag := string(n.(*ast.RawHTML).Segments.Value(source)); tag {
		case "<br>", "<br/>", "<br />": // a table's cell has no other way to break a line
			return "<br>", ""
		default:
			return escape(tag), ""
		}
	})
	register(ast.KindHTMLBlock, func(n ast.Node, source []byte) (string, string) {
		block := string(n.Lines().Value(source))
		if b := n.(*ast.HTMLBlock); b.HasClosure() {
			block += string(b.ClosureLine.Value(source))
		}
		return `<p class="raw">` + escape(block), "</p>"
	})
	register(ast.KindLink, func(n ast.Node, _ []byte) (string, string) { return outerLink(string(n.(*ast.Link).Destination)) })
	register(ast.KindImage, func(n ast.Node, _ []byte) (string, string) {
		return "[image: ", " " + escape(string(n.(*ast.Image).Destination)) + "]"
	})
	register(ast.KindAutoLink, func(n ast.Node, source []byte) (string, string) {
		link := n.(*ast.AutoLink)
		before, after := outerLink(string(link.URL(source)))
		if before == "" {
			after = ""
		}
		return before + escape(string(link.Label(source))), after
	})
	register(kindInnerLink, func(n ast.Node, _ []byte) (string, string) {
		link := n.(*innerLink)
		if link.href == "" {
			return `<span class="mark" id="` + escape(link.id) + `">`, "</span>"
		}
		return `<a href="` + escape(link.href) + `" title="` + escape(link.title) + `">`, "</a>"
	})
}

// outerLink returns what stands around a link's text. Any other address than one
// on the web or for mail is only told.
func outerLink(address string) (before, after string) {
	escaped := template.HTMLEscapeString(address)
	if u, err := url.Parse(address); err == nil && (u.Scheme == "mailto" || (u.Scheme == "http" || u.Scheme == "https") && u.Host != "") {
		return `<a href="` + escaped + `" title="` + escaped + `" target="_blank" rel="noreferrer">`, "</a>"
	}
	return "", ` <span class="raw">(` + escaped + `)</span>`
}

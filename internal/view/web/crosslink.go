package web

import (
	"bytes"
	"net/url"
	"path"
	"regexp"
	"sync"

	"github.com/yuin/goldmark/ast"
	gmtext "github.com/yuin/goldmark/text"

	"github.com/tewake/tewake/internal/text"
)

// document is a design document that is being rendered.
type document struct {
	design *design
	name   string
	// targets holds the lines that links lead to, in order.
	targets []int
}

// idShape finds what may be an ID. The set says whether it is one.
var idShape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[A-Z]{2,3}-(?:[A-Z]{2,8}-\d+|\w+)`) })

// crossLink marks the document's targets, and has its IDs and its links to other
// documents lead there.
func (d *document) crossLink(tree ast.Node, source []byte) {
	var inlines []ast.Node
	_ = ast.Walk(tree, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // which returns only this function's error
		switch n.Kind() {
		case ast.KindText, ast.KindCodeSpan, ast.KindLink:
			if entering {
				inlines = append(inlines, n)
			}
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	line, counted := 1, 0
	for _, n := range inlines {
		if n.Parent() == nil { // joined to the text before it
			continue
		}
		first := n
		for first.HasChildren() {
			first = first.FirstChild()
		}
		if t, ok := first.(*ast.Text); ok && t.Segment.Start > counted {
			line, counted = line+bytes.Count(source[counted:t.Segment.Start], []byte("\n")), t.Segment.Start
		}
		for ; len(d.targets) > 0 && d.targets[0] <= line; d.targets = d.targets[1:] {
			n.Parent().InsertBefore(n.Parent(), n, &innerLink{id: lineAnchor(d.name, d.targets[0])})
		}
		switch n := n.(type) {
		case *ast.Text:
			d.linkIDs(n, source, line)
		case *ast.CodeSpan:
			if t, ok := first.(*ast.Text); ok && n.ChildCount() == 1 {
				if link := d.linkTo(string(t.Value(source)), line); link != nil {
					n.Parent().ReplaceChild(n.Parent(), n, link)
					link.AppendChild(link, n)
				}
			}
		case *ast.Link:
			d.linkFile(n)
		}
	}
}

// linkTo returns nil for what is no ID, and on the line that defines it.
func (d *document) linkTo(id string, line int) *innerLink {
	def := d.design.Set.Lookup(id)
	if def == nil || def.File == d.name && def.Line == line {
		return nil
	}
	return &innerLink{href: d.design.page.lineLink(def.File, def.Line), title: text.Line(def.Title, 200)}
}

func (d *document) linkIDs(t *ast.Text, source []byte, line int) {
	parent := t.Parent()
	// The parser may have split an ID at an underscore.
	for t.NextSibling() != nil && !t.SoftLineBreak() && !t.HardLineBreak() && t.Merge(t.NextSibling(), source) {
		parent.RemoveChild(parent, t.NextSibling())
	}
	start := t.Segment.Start
	for _, at := range idShape().FindAllIndex(source[start:t.Segment.Stop], -1) {
		id := gmtext.NewSegment(start+at[0], start+at[1])
		if link := d.linkTo(string(id.Value(source)), line); link != nil {
			link.AppendChild(link, ast.NewTextSegment(id))
			parent.InsertBefore(parent, t, ast.NewTextSegment(t.Segment.WithStop(id.Start)))
			parent.InsertBefore(parent, t, link)
			t.Segment = t.Segment.WithStart(id.Stop)
		}
	}
}

func (d *document) linkFile(n *ast.Link) {
	u, err := url.Parse(string(n.Destination))
	if err != nil || u.Scheme != "" || u.Host != "" {
		return
	}
	name := d.name
	if u.Path != "" {
		name = path.Join(path.Dir(d.name), u.Path)
	}
	if _, there := d.design.Set.Files[name]; there {
		link := &innerLink{href: d.design.page.lineLink(name, 0), title: name}
		for n.HasChildren() {
			link.AppendChild(link, n.FirstChild())
		}
		n.Parent().ReplaceChild(n.Parent(), n, link)
	}
}

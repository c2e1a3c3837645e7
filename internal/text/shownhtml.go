package text

import (
	"cmp"
	"slices"
	"strings"

	mdtext "github.com/yuin/goldmark/text"
	"golang.org/x/net/html"
)

// rawHTML is a block of HTML in Markdown, or one tag or comment within a paragraph.
type rawHTML struct {
	lines   []mdtext.Segment
	isBlock bool
}

// htmlToken is a tag or a comment.
type htmlToken struct {
	html.Token
	span
	inBlock bool
}

// hidingElements are those whose content a forge does not show, or may not.
var hidingElements = []string{"script", "style", "template", "noscript", "noembed", "noframes", "iframe", "object", "title", "svg", "math", "rp", "video", "audio"}

// editHTML removes the tags, which a page never shows, and the elements that it hides.
// Of images and links the address stays.
func (p *page) editHTML() {
	var tokens []htmlToken
	for _, raw := range p.html {
		tokens = append(tokens, p.tokensOf(raw)...)
	}
	slices.SortFunc(tokens, func(a, b htmlToken) int { return cmp.Compare(a.start, b.start) })
	for i, token := range tokens {
		if token.opens() && token.hides() {
			p.replace(token.start, p.endOfElement(tokens[i:]), "")
			continue
		}
		shown := ""
		switch {
		case token.Type == html.CommentToken:
		case token.Data == "img":
			shown = "![](" + address(token.attribute("src")) + ")"
		case token.Data == "a" && address(token.attribute("href")) != "" && p.hasTextAfter(token):
			shown = "(" + token.attribute("href") + ") "
		case slices.Contains([]string{"br", "td", "th", "li", "p"}, token.Data):
			shown = " "
		}
		p.replace(token.start, token.end, shown)
	}
}

func (p *page) hasTextAfter(token htmlToken) bool {
	return !strings.HasPrefix(strings.TrimSpace(p.source[token.end:]), "</")
}

// tokensOf also removes the rest of the page after a comment or a tag that raw leaves
// open, since a browser reads on for its end.
func (p *page) tokensOf(raw rawHTML) []htmlToken {
	if len(raw.lines) == 0 {
		return nil
	}
	// The marks of a quote between its lines are no part of the HTML.
	start, end := raw.lines[0].Start, raw.lines[len(raw.lines)-1].Stop
	source := []byte(strings.Repeat(" ", end-start))
	for _, line := range raw.lines {
		copy(source[line.Start-start:], p.source[line.Start:line.Stop])
	}
	var tokens []htmlToken
	tokenizer := html.NewTokenizer(strings.NewReader(string(source)))
	for {
		kind := tokenizer.Next()
		written := string(tokenizer.Raw())
		isOpenComment := kind == html.CommentToken &&
			(!strings.HasSuffix(written, ">") || strings.HasPrefix(written, "<!--") && !strings.HasSuffix(written, "-->") && !strings.HasSuffix(written, "--!>"))
		switch {
		case isOpenComment, kind == html.ErrorToken && written != "":
			p.replace(start, len(p.source), "")
			return tokens
		case kind == html.ErrorToken:
			return tokens
		case kind == html.CommentToken && !raw.isBlock: // a browser may end <?a > b?> sooner than a forge does
			return []htmlToken{{Token: tokenizer.Token(), span: span{start, end}}}
		case kind != html.TextToken:
			tokens = append(tokens, htmlToken{tokenizer.Token(), span{start, start + len(written)}, raw.isBlock})
			tokenizer.NextIsNotRawText()
		}
		start += len(written)
	}
}

// endOfElement returns where the element ends that the first of tokens opens.
func (p *page) endOfElement(tokens []htmlToken) int {
	first, depth := tokens[0], 0
	for _, token := range tokens {
		switch {
		case token.Data != first.Data:
		case token.opens():
			depth++
		case token.Type == html.EndTagToken:
			depth--
		}
		if depth == 0 {
			return token.end
		}
	}
	isVoid := slices.Contains([]string{"img", "br", "hr", "input", "source"}, first.Data)
	isMention := !first.inBlock && len(first.Attr) == 0 // as in "the <script> tag"
	if isVoid || isMention {
		return first.end
	}
	return len(p.source)
}

func (t htmlToken) opens() bool {
	return t.Type == html.StartTagToken || t.Type == html.SelfClosingTagToken
}

func (t htmlToken) hides() bool {
	return slices.Contains(hidingElements, t.Data) || shownPatterns().hidingStyle.MatchString(t.attribute("style")) ||
		slices.ContainsFunc(t.Attr, func(a html.Attribute) bool { return a.Key == "hidden" })
}

func (t htmlToken) attribute(key string) string {
	for _, a := range t.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

package config

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"

	"github.com/tewake/tewake/internal/fault"
)

type kind int

const (
	null kind = iota
	scalar
	list
	mapping
)

// A node is a YAML value with its aliases and merges resolved. Scalars keep
// the text that was typed, since only the key tells whether "true" is a truth
// value or a command.
type node struct {
	place
	kind    kind
	text    string
	items   []node
	entries []entry
	path    string // the keys that lead here, such as "budget.usd"
}

// An entry is a key of a mapping, at the key's place, and its value.
type entry struct {
	place
	key   string
	value node
}

const quoteIt = `Put the value in quotes if it starts with one of * & ! [ { @ or holds ": ".`

// maxTokens bounds the parser, whose time and memory grow with the square of
// the nesting.
const maxTokens = 5000

// parse returns the one document of a file.
func parse(name, content string) (node, error) {
	r := resolver{source: &source{name, strings.Split(content, "\n")}, anchors: map[string]node{}}
	if first := (place{r.source, 1}); strings.HasPrefix(content, "```") {
		return node{}, first.fault("the file starts with a Markdown code fence").Remedy("Remove the lines of backticks.")
	}
	tokens := lexer.Tokenize(content)
	if len(tokens) > maxTokens {
		return node{}, fault.New("%s is over the limit of %d keys, values and punctuation marks", name, maxTokens).
			Remedy("Shorten its lists, with patterns in place of single files.")
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return node{}, r.syntaxError(err)
	}
	var root node
	for _, doc := range file.Docs {
		if _, isDirective := doc.Body.(*ast.DirectiveNode); isDirective {
			continue
		}
		n, err := r.resolve(doc.Body)
		switch {
		case err != nil:
			return node{}, err
		case root.kind == null:
			root = n
		case n.kind != null:
			return node{}, n.fault("a second YAML document starts here").Remedy(`Remove the "---" line above it.`)
		}
	}
	return root, nil
}

// lineHead matches a line up to and including what follows its key.
var lineHead = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\s\p{Zs}-]*[\w.-]*\p{Zs}*[:：]?\p{Zs}?`)
})

func (s *source) syntaxError(err error) error {
	var syntax yaml.Error
	if !errors.As(err, &syntax) || syntax.GetToken() == nil {
		return fault.New("%s is not valid YAML: %v", s.name, err).Remedy(quoteIt)
	}
	at := place{s, min(syntax.GetToken().Position.Line, len(s.lines))}
	// The parser may stumble a line before or after the one at fault.
	for _, near := range []place{at, {s, at.line + 1}, {s, at.line - 1}} {
		if err := near.refuseTabs(); err != nil {
			return err
		}
		if err := near.refuseLookalikes(lineHead().FindString(near.content())); err != nil {
			return err
		}
	}
	return at.fault("not valid YAML: %s", syntax.GetMessage()).
		Remedy("Check the indentation, and that a space follows each key's colon. %s", quoteIt)
}

// A resolver turns the syntax tree of one file into nodes.
type resolver struct {
	*source
	anchors map[string]node
}

func (r resolver) resolve(tree ast.Node) (node, error) {
	if tree == nil {
		return node{}, nil
	}
	n := node{place: place{r.source, tree.GetToken().Position.Line}}
	switch tree := tree.(type) {
	case *ast.NullNode, *ast.CommentGroupNode:
	case *ast.LiteralNode:
		n.kind, n.text = scalar, tree.Value.Value
	case *ast.MappingNode:
		return r.mapping(n, tree.Values)
	case *ast.MappingValueNode:
		return r.mapping(n, []*ast.MappingValueNode{tree})
	case *ast.MappingKeyNode:
		return r.resolve(tree.Value)
	case *ast.SequenceNode:
		n.kind = list
		for _, value := range tree.Values {
			item, err := r.resolve(value)
			if err != nil {
				return n, err
			}
			n.items = append(n.items, item)
		}
	case *ast.AnchorNode:
		value, err := r.resolve(tree.Value)
		r.anchors[tree.Name.GetToken().Value] = value
		return value, err
	case *ast.AliasNode:
		name := tree.Value.GetToken().Value
		value, ok := r.anchors[name]
		if !ok {
			return n, n.fault("*%s reads as an alias, and no anchor above has that name", name).Remedy(quoteIt)
		}
		return value, nil
	case *ast.TagNode:
		// Dropping the "!" of "! grep TODO" would turn a check into its opposite.
		if tree.Start.Value != "!!str" {
			return n, n.fault("%q reads as a YAML tag", tree.Start.Value).Remedy(quoteIt)
		}
		return r.resolve(tree.Value)
	default:
		n.kind, n.text = scalar, tree.GetToken().Value
	}
	return n, nil
}

func (r resolver) mapping(n node, pairs []*ast.MappingValueNode) (node, error) {
	n.kind = mapping
	var merged []node
	for _, pair := range pairs {
		e, err := r.entry(pair)
		if err != nil {
			return n, err
		}
		switch first := n.index(e.key); {
		case pair.Key.IsMergeKey() && e.value.kind == list:
			merged = append(merged, e.value.items...)
		case pair.Key.IsMergeKey():
			merged = append(merged, e.value)
		case first >= 0:
			return n, e.fault("duplicate key %q, first given on line %d", e.key, n.entries[first].line).Remedy("Keep one of the two.")
		default:
			n.entries = append(n.entries, e)
		}
	}
	for _, other := range merged {
		if other.kind != mapping {
			return n, n.fault("<< can merge only keys with values").Remedy("Give it the alias of a mapping.")
		}
		for _, e := range other.entries {
			if n.index(e.key) < 0 {
				n.entries = append(n.entries, e)
			}
		}
	}
	return n, nil
}

func (r resolver) entry(pair *ast.MappingValueNode) (entry, error) {
	e := entry{place: place{r.source, pair.Key.GetToken().Position.Line}}
	key, err := r.resolve(pair.Key)
	if err != nil {
		return e, err
	}
	if e.key = key.text; e.key == "" {
		return e, e.fault("a key is not a name").Remedy(quoteIt)
	}
	if err := e.refuseTabs(); err != nil {
		return e, err
	}
	if err := e.refuseLookalikes(e.key); err != nil {
		return e, err
	}
	if e.value, err = r.resolve(pair.Value); e.value.kind == null {
		e.value.place = e.place
	}
	return e, err
}

// index returns where key is among the entries of n, or -1.
func (n node) index(key string) int {
	return slices.IndexFunc(n.entries, func(e entry) bool { return e.key == key })
}

package testrun

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/text"
)

const (
	maxFailed    = 5000      // tests listed; more make the list partial
	maxMessages  = 100       // failed tests that keep their message
	maxNames     = 1_000_000 // tests among which equal names are told apart
	nameBytes    = 400
	messageBytes = 1500
)

var (
	nameSeed = maphash.MakeSeed()
	oneLine  = strings.NewReplacer("\n", " ", "\t", " ")
)

// A tally counts tests and lists those that failed, in bounded memory.
type tally struct {
	check.Tests
	names *cleaner
	// seen counts the tests of each name. Tests that pass count too, so that the
	// second test of a name is called the same whether or not the first fails.
	seen map[uint64]int
	// places holds, for each of Failed, which test of its name it is, from 1.
	places []int
}

func (t *tally) pass(name string) {
	t.Passed++
	t.count(t.names.name(name), 1)
}

func (t *tally) skip(name string) {
	t.Skipped++
	t.count(t.names.name(name), 1)
}

func (t *tally) fail(test check.Test) {
	test.Name = t.names.name(test.Name)
	test.Message = t.names.message(test.Message)
	t.list(test, t.count(test.Name, 1))
}

// abort records a failure that may have kept tests from running.
func (t *tally) abort(test check.Test) {
	t.fail(test)
	t.Partial = true
}

// count notes n more tests of a name, and returns how many there are now.
func (t *tally) count(name string, n int) int {
	return t.countHash(maphash.String(nameSeed, name), n)
}

func (t *tally) countHash(hash uint64, n int) int {
	if t.seen == nil {
		t.seen = map[uint64]int{}
	}
	if len(t.seen) >= maxNames {
		t.Partial = true
		return n
	}
	t.seen[hash] += n
	return t.seen[hash]
}

func (t *tally) list(test check.Test, place int) {
	if len(t.Failed) >= maxFailed {
		t.Partial = true
		return
	}
	if len(t.Failed) >= maxMessages {
		test.Message = ""
	}
	t.Failed = append(t.Failed, test)
	t.places = append(t.places, place)
}

// add counts the tests of a later run.
func (t *tally) add(later *tally) {
	t.Passed += later.Passed
	t.Unnamed += later.Unnamed
	t.Skipped += later.Skipped
	t.Partial = t.Partial || later.Partial
	for i, test := range later.Failed {
		t.list(test, t.count(test.Name, 0)+later.places[i])
	}
	for hash, n := range later.seen {
		t.countHash(hash, n)
	}
}

// result returns the tests, with the failed ones sorted and uniquely named.
func (t *tally) result() *check.Tests {
	tests := t.Tests
	tests.Failed = slices.Clone(t.Failed)
	taken := map[string]bool{}
	for i, test := range tests.Failed {
		name := test.Name
		if t.places[i] > 1 {
			name = fmt.Sprintf("%s (#%d)", name, t.places[i])
		}
		for taken[name] { // a test's own name ends like one of ours
			name += "'"
		}
		taken[name] = true
		tests.Failed[i].Name = name
	}
	slices.SortFunc(tests.Failed, func(a, b check.Test) int { return cmp.Compare(a.Name, b.Name) })
	return &tests
}

// A cleaner makes a runner's text printable, short and the same in every workspace.
type cleaner struct {
	roots    []string
	replacer *strings.Replacer
}

// newCleaner takes the paths by which the workspace is known.
func newCleaner(roots ...string) *cleaner {
	var pairs []string
	for _, root := range roots {
		pairs = append(pairs, "file://"+root+"/", "", root+"/", "", root, ".")
	}
	return &cleaner{roots: roots, replacer: strings.NewReplacer(pairs...)}
}

// name ends a name that it has to change with a digest, to keep it apart from others.
func (c *cleaner) name(raw string) string {
	name := c.replacer.Replace(raw)
	shown := oneLine.Replace(text.Printable(name))
	if shown == name && len(name) <= nameBytes {
		return name
	}
	return cut(shown, nameBytes) + " [" + text.Digest(name)[:8] + "]"
}

func (c *cleaner) message(raw string) string {
	return cut(strings.TrimSpace(text.Printable(c.replacer.Replace(cut(raw, 4*messageBytes)))), messageBytes)
}

// path returns an absolute path from the project's root, or "" if it is elsewhere.
func (c *cleaner) path(absolute string) string {
	for _, root := range c.roots {
		relative, err := filepath.Rel(root, absolute)
		if err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
	}
	return ""
}

func cut(s string, size int) string {
	if len(s) <= size {
		return s
	}
	return strings.ToValidUTF8(s[:size], "") + "..."
}

// A clip keeps the beginning and the end of a text, each of up to half bytes.
type clip struct {
	half       int
	head, tail []byte
	dropped    int
}

func (c *clip) add(s string) {
	room := min(len(s), c.half-len(c.head))
	c.head = append(c.head, s[:room]...)
	c.tail = append(c.tail, s[room:]...)
	if len(c.tail) > 2*c.half {
		c.trim()
	}
}

func (c *clip) trim() {
	extra := max(0, len(c.tail)-c.half)
	c.dropped += extra
	c.tail = append(c.tail[:0], c.tail[extra:]...)
}

func (c *clip) String() string {
	c.trim()
	if c.dropped == 0 {
		return string(c.head) + string(c.tail)
	}
	return fmt.Sprintf("%s\n[... %d bytes omitted]\n%s", c.head, c.dropped, c.tail)
}

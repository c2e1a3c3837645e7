package sandbox

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/sandbox/confine"
)

// rules is a Policy as a list in which each path comes once, without links, and before
// those below it.
type rules []confine.Rule

func (p Policy) rules() rules {
	links := resolver{}
	var all rules
	for access, paths := range [][]string{confine.Hidden: p.Hide, confine.ReadOnly: p.Read, confine.Writable: p.Write} {
		for _, path := range paths {
			all = append(all, confine.Rule{Path: links.resolve(path).path, Access: confine.Access(access)})
		}
	}
	return all.sorted()
}

// existingRules returns the rules whose paths are there now.
func (p Policy) existingRules() rules {
	links := resolver{}
	isMissing := func(path string) bool { return !links.resolve(path).exists }
	for _, paths := range []*[]string{&p.Hide, &p.Read, &p.Write} {
		*paths = slices.DeleteFunc(slices.Clone(*paths), isMissing)
	}
	return p.rules()
}

// sorted keeps, of the rules for one path, that which allows most.
func (r rules) sorted() rules {
	slices.SortStableFunc(r, func(a, b confine.Rule) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(b.Access, a.Access))
	})
	return slices.CompactFunc(r, func(a, b confine.Rule) bool { return a.Path == b.Path })
}

// ruleFor returns the rule that holds for a path without links.
func (r rules) ruleFor(path string) confine.Rule {
	for _, rule := range slices.Backward(r) {
		if Contains(rule.Path, path) {
			return rule
		}
	}
	return confine.Rule{Path: "/", Access: confine.ReadOnly}
}

// withSharedTemp makes the system's temporary folders writable, for programs that
// ignore TMPDIR. It leaves out one that holds something to protect, such as the checkout.
func (r rules) withSharedTemp(folders ...string) rules {
	all := slices.Clone(r)
	for _, folder := range folders {
		folder = Resolve(folder)
		protects := func(rule confine.Rule) bool { return rule.Access != confine.Writable && Contains(folder, rule.Path) }
		if !slices.ContainsFunc(r, protects) {
			all = append(all, confine.Rule{Path: folder, Access: confine.Writable})
		}
	}
	return all.sorted()
}

// Contains reports whether path is folder or lies below it. It follows no link.
func Contains(folder, path string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || rest[0] == '/' || folder == "/")
}

// Resolve follows the links in as much of an absolute path as exists.
func Resolve(path string) string { return resolver{}.resolve(path).path }

// resolver looks at each folder once, since a policy has many paths in the same few.
type resolver map[string]resolved

type resolved struct {
	path   string
	exists bool
}

func (r resolver) resolve(path string) resolved {
	path = filepath.Clean(path)
	if known, ok := r[path]; ok {
		return known
	}
	if filepath.Dir(path) == path {
		return resolved{path: path, exists: true}
	}
	parent := r.resolve(filepath.Dir(path))
	found := resolved{path: filepath.Join(parent.path, filepath.Base(path))}
	if parent.exists {
		info, err := os.Lstat(found.path)
		found.exists = err == nil
		if found.exists && info.Mode().Type() == fs.ModeSymlink {
			target, err := filepath.EvalSymlinks(found.path)
			found = resolved{path: cmp.Or(target, found.path), exists: err == nil}
		}
	}
	r[path] = found
	return found
}

// MakeTemp makes a new temporary folder, and returns a path to it that a Policy can hold.
func MakeTemp(prefix string) (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, prefix)
}

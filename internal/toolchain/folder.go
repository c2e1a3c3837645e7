package toolchain

import (
	"errors"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A folder is one place in a commit, as detection may look at it.
type folder struct {
	files fs.FS
	dir   string // "." is the root
}

func (f folder) has(name string) bool {
	info, err := fs.Stat(f.files, path.Join(f.dir, name))
	return err == nil && !info.IsDir()
}

// first returns the first of names that is a file in f, or "".
func (f folder) first(names ...string) string {
	if i := slices.IndexFunc(names, f.has); i >= 0 {
		return names[i]
	}
	return ""
}

// list returns the names of the files in f that match one of the patterns.
func (f folder) list(patterns ...string) []string {
	entries, _ := fs.ReadDir(f.files, f.dir) // what cannot be listed has no checks
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() && named(entry.Name(), patterns...) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// ownFiles yields the path from the root of each file in f and below it, except
// in folders of material such as examples and other people's code.
func (f folder) ownFiles() iter.Seq[string] {
	return func(yield func(string) bool) {
		_ = fs.WalkDir(f.files, f.dir, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil: // what cannot be listed has no checks
			case entry.IsDir() && isAside(name):
				return fs.SkipDir
			case !entry.IsDir() && !yield(name):
				return fs.SkipAll
			}
			return nil
		})
	}
}

// holds reports whether a file or folder in f matches the pattern, which may
// hold "**".
func (f folder) holds(pattern string) bool {
	inside, err := fs.Sub(f.files, f.dir)
	if err != nil {
		return false
	}
	stop := func(string, fs.DirEntry) error { return fs.SkipAll }
	return errors.Is(doublestar.GlobWalk(inside, pattern, stop, doublestar.WithNoFollow()), fs.SkipAll)
}

// script returns the command that starts a script in f, which may have been
// committed without its permission to run.
func (f folder) script(name string) string {
	info, err := fs.Stat(f.files, path.Join(f.dir, name))
	if err == nil && info.Mode()&0o100 == 0 {
		return "sh ./" + name
	}
	return "./" + name
}

// read returns the content of a file, or "" if it cannot be read. It has no byte
// order mark, and its lines end in "\n".
func (f folder) read(name string) string {
	data, _ := fs.ReadFile(f.files, path.Join(f.dir, name))
	return strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
}

// above reports whether a folder that holds f has a file with one of the names.
func (f folder) above(names ...string) bool {
	for f.dir != "." {
		f.dir = path.Dir(f.dir)
		if f.first(names...) != "" {
			return true
		}
	}
	return false
}

// hereOrAbove reports whether f or a folder that holds it has a file with one of
// the names.
func (f folder) hereOrAbove(names ...string) bool {
	return f.first(names...) != "" || f.above(names...)
}

// pathTo returns the path from f to a folder, and whether that lies below f.
func (f folder) pathTo(below folder) (string, bool) {
	if f.dir == "." {
		return below.dir, below.dir != "."
	}
	return strings.CutPrefix(below.dir, f.dir+"/")
}

// fromRoot returns a line for sh that starts at the root and runs line in f.
func (f folder) fromRoot(line string) string {
	if f.dir == "." || line == "" {
		return line
	}
	return "cd " + quotedPath(f.dir) + " && " + line
}

// quotedPath returns a relative path as one word for sh. With "./" in front, it
// is neither an option nor looked up in CDPATH.
func quotedPath(name string) string { return "'./" + strings.ReplaceAll(name, "'", `'\''`) + "'" }

// within reports whether name is dir or lies in it.
func within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}

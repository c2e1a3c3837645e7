package glob

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// Unicode can spell é or が as one character (NFC), as people type it, or as a letter
// and a mark (NFD), as macOS has long stored it. Both spell the same name here.

// Canonical returns the one spelling of name by which it is compared.
func Canonical(name string) string {
	if isASCII(name) {
		return name
	}
	return norm.NFC.String(name)
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Lists reports whether one of names, which are no patterns, is file.
func Lists(names []string, file string) bool {
	file = Canonical(file)
	return slices.ContainsFunc(names, func(name string) bool { return Canonical(name) == file })
}

// EndsIn reports whether one of tails is the end of file, as b/c.go is of a/b/c.go.
func EndsIn(tails []string, file string) bool {
	file = "/" + Canonical(file)
	return slices.ContainsFunc(tails, func(tail string) bool { return strings.HasSuffix(file, "/"+Canonical(tail)) })
}

// Respell returns name as files spells it, as far as the folders on its way exist.
func Respell(files fs.FS, name string) string {
	if isASCII(name) {
		return name
	}
	parts := strings.Split(name, "/")
	for i, part := range parts {
		entries, _ := fs.ReadDir(files, path.Join(".", path.Join(parts[:i]...))) // a folder that is not there spells nothing
		for _, entry := range entries {
			if entry.Name() == part {
				parts[i] = part
				break
			}
			if Canonical(entry.Name()) == Canonical(part) {
				parts[i] = entry.Name()
			}
		}
	}
	return strings.Join(parts, "/")
}

// Find returns the files and folders that pattern names. It follows no link to a folder.
func Find(files fs.FS, pattern string) ([]string, error) {
	// A name that may be spelled otherwise is searched for with a star, and compared afterwards.
	parts := strings.Split(pattern, "/")
	for i, part := range parts {
		if (!isASCII(part) || strings.Contains(part, "?")) && Valid(part) {
			parts[i] = "*"
		}
	}
	names, err := doublestar.Glob(files, strings.Join(parts, "/"), doublestar.WithNoFollow())
	return slices.DeleteFunc(names, func(name string) bool { return !matches(Canonical(pattern), Canonical(name)) }), err
}

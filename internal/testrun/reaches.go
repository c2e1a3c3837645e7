package testrun

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tewake/tewake/internal/check"
)

// Reach is how a change bears on a test.
type Reach int

// The kinds of Reach, from the weakest to the strongest.
const (
	Unrelated Reach = iota // the change cannot affect the test
	Possible               // nothing links them, but the test may read or run any file
	Evident                // the change adds the test, or touches code that it uses
)

// ReachOf says how a change to the paths bears on a test. files is the project
// with the change made.
func ReachOf(files fs.FS, test check.Test, changed []string) Reach {
	switch {
	case len(changed) == 0:
		return Unrelated
	case isGoPackage(files, test.Path):
		return goReach(files, test.Path, changed)
	case mentionsAny(files, test, changed):
		return Evident
	}
	return Possible
}

func isGoPackage(files fs.FS, dir string) bool {
	entries, _ := fs.ReadDir(files, dir) // a file, or no path at all, has none
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.HasSuffix(entry.Name(), "_test.go") })
}

// maxMentioned bounds the files that are read for one test.
const maxMentioned = 500

// mentionsAny reports whether a test is in one of the changed files, or names one,
// directly or through other files. Going by names follows the imports of any
// language. It finds some links that are none, which is the safe error.
func mentionsAny(files fs.FS, test check.Test, changed []string) bool {
	byName := map[string][]string{}
	add := func(file string) { byName[moduleName(file)] = append(byName[moduleName(file)], file) }
	_ = fs.WalkDir(files, ".", func(file string, entry fs.DirEntry, err error) error { // what cannot be listed links nothing
		if err == nil && !entry.IsDir() {
			add(file)
		}
		return nil
	})
	for _, file := range changed { // a deleted one is still named by its users
		add(file)
	}

	var queue []string
	follow := func(source string) {
		for word := range strings.FieldsFuncSeq(source, isNotInName) {
			queue = append(queue, byName[word]...)
			delete(byName, word)
		}
	}
	if test.Path != "" {
		queue = []string{test.Path}
	} else {
		follow(test.Name)
	}
	for i := 0; i < len(queue) && i < maxMentioned; i++ {
		if slices.Contains(changed, queue[i]) {
			return true
		}
		follow(readText(files, queue[i]))
	}
	return slices.ContainsFunc(queue, func(file string) bool { return slices.Contains(changed, file) })
}

// moduleName returns the word by which other code refers to a file.
func moduleName(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	if name == "index" || name == "__init__" || name == "mod" {
		return path.Base(path.Dir(file))
	}
	return name
}

func isNotInName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
}

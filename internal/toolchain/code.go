package toolchain

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// notCode holds the extensions of documents, pictures, data and settings.
var notCode = strings.Fields(`.md .markdown .mdx .rst .adoc .txt .pdf .png .jpg .jpeg .gif .svg .webp .ico .drawio
	.csv .tsv .json .yaml .yml .toml .lock .log`)

// HasCode reports whether a project has a file that a test could be about. An
// unknown extension counts as code. A file with none does only if it is a Makefile
// or a script, since most are like LICENSE.
func HasCode(files fs.FS) (found bool) {
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error { // what cannot be listed is no code
		hidden := name != "." && strings.HasPrefix(path.Base(name), ".")
		switch {
		case err != nil || hidden && !entry.IsDir():
		case hidden:
			return fs.SkipDir
		case !entry.IsDir() && holdsCode(files, name):
			found = true
			return fs.SkipAll
		}
		return nil
	})
	return found
}

func holdsCode(files fs.FS, name string) bool {
	if ext := strings.ToLower(path.Ext(name)); ext != "" {
		return !slices.Contains(notCode, ext)
	}
	if strings.HasSuffix(strings.ToLower(name), "makefile") {
		return true
	}
	content, _ := fs.ReadFile(files, name) // a broken link is no script
	return strings.HasPrefix(string(content), "#!")
}

package testrun

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tewake/tewake/internal/check"
)

// Reaches reports whether a change to the paths may affect a test. files is the
// workspace with the change made. It is true unless the opposite is known, and
// that is only so for a Go test and Go files of packages that it does not import.
// Any other file may be one that the test reads.
func Reaches(files fs.FS, test check.Test, changed []string) bool {
	if len(changed) == 0 {
		return false
	}
	isNotGo := func(name string) bool {
		return path.Ext(name) != ".go" || strings.Contains("/"+name, "/testdata/") || strings.Contains("/"+name, "/vendor/")
	}
	if test.Path == "" || slices.ContainsFunc(changed, isNotGo) {
		return true
	}
	graph := &goImports{files: files, modules: &goModules{files: files}, folders: map[string]bool{}, readers: []string{test.Path}}
	if !graph.visit(test.Path, true) {
		return true
	}
	return slices.ContainsFunc(changed, func(name string) bool {
		dir := path.Dir(name)
		switch {
		case !exists(files, dir): // the test may have imported it
			return true
		case graph.modules.owner(dir) != graph.modules.owner(test.Path): // a `replace` may give it any name
			return true
		case slices.ContainsFunc(graph.readers, func(reader string) bool { return reader == "." || strings.HasPrefix(name, reader+"/") }):
			return true
		}
		return graph.folders[dir] && !strings.HasSuffix(name, "_test.go")
	})
}

// goImports collects the packages of a workspace that a test is built from.
type goImports struct {
	files   fs.FS
	modules *goModules
	folders map[string]bool
	// readers holds the packages that may read any file below their folder: the
	// test's own, and those that embed files.
	readers []string
}

// opaqueImports are the packages by which code commonly depends on Go files that
// it does not import: it builds and runs them, or reads them.
var opaqueImports = []string{
	"os/exec", "plugin", "go/parser", "go/build", "golang.org/x/tools/go/packages", "github.com/rogpeppe/go-internal/testscript",
}

// visit adds a package and what it imports, under any build tags. It returns
// false if that may not be all that the package depends on.
func (g *goImports) visit(dir string, withTests bool) bool {
	if g.folders[dir] {
		return true
	}
	g.folders[dir] = true
	entries, err := fs.ReadDir(g.files, dir)
	if err != nil {
		return false
	}
	isPackage := false
	for _, entry := range entries {
		if path.Ext(entry.Name()) != ".go" || !withTests && strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		isPackage = true
		source, err := fs.ReadFile(g.files, path.Join(dir, entry.Name()))
		if err != nil {
			return false
		}
		file, err := parser.ParseFile(token.NewFileSet(), entry.Name(), source, parser.ImportsOnly)
		if err != nil {
			return false
		}
		for _, spec := range file.Imports {
			importPath, err := strconv.Unquote(spec.Path.Value)
			if err != nil || !g.visitImport(importPath) {
				return false
			}
			if importPath == "embed" {
				g.readers = append(g.readers, dir)
			}
		}
	}
	return isPackage
}

func (g *goImports) visitImport(importPath string) bool {
	if slices.Contains(opaqueImports, importPath) {
		return false
	}
	for _, dir := range g.modules.folders(importPath) {
		if !g.visit(dir, false) {
			return false
		}
	}
	return true
}

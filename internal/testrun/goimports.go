package testrun

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

// goReach is ReachOf for a test in the Go package at dir.
func goReach(files fs.FS, dir string, changed []string) Reach {
	graph := &goImports{files: files, modules: &goModules{files: files}, folders: map[string]bool{}, readers: []string{dir}}
	graph.visit(dir, true)
	reach := Unrelated
	for _, name := range changed {
		reach = max(reach, graph.reach(dir, name))
	}
	return reach
}

// reach says how a change to one file bears on the tests of the package at testDir.
func (g *goImports) reach(testDir, name string) Reach {
	dir := path.Dir(name)
	isGo := path.Ext(name) == ".go"
	isRead := slices.ContainsFunc(g.readers, func(reader string) bool { return reader == "." || strings.HasPrefix(name, reader+"/") })
	switch {
	case isGo && dir == testDir, isGo && g.folders[dir] && !strings.HasSuffix(name, "_test.go"):
		return Evident
	case strings.HasPrefix(name, path.Join(testDir, "testdata")+"/"):
		return Evident
	case !isGo, g.incomplete, isRead, strings.Contains("/"+name, "/testdata/"), strings.Contains("/"+name, "/vendor/"):
		return Possible
	case !exists(g.files, dir): // the test may have imported it
		return Possible
	case g.modules.owner(dir) != g.modules.owner(testDir): // a `replace` may give it any name
		return Possible
	}
	return Unrelated
}

// goImports collects the packages of a workspace that a test is built from.
type goImports struct {
	files   fs.FS
	modules *goModules
	folders map[string]bool
	// readers holds the packages that may read any file below their folder: the
	// test's own, and those that embed files.
	readers []string
	// incomplete says that the test may depend on Go files besides those of folders.
	incomplete bool
}

// opaqueImports are the packages by which code commonly depends on Go files that
// it does not import: it builds and runs them, or reads them.
var opaqueImports = []string{
	"os/exec", "plugin", "go/parser", "go/build", "golang.org/x/tools/go/packages", "github.com/rogpeppe/go-internal/testscript",
}

// visit adds a package and what it imports, under any build tags.
func (g *goImports) visit(dir string, withTests bool) {
	if g.folders[dir] {
		return
	}
	g.folders[dir] = true
	entries, err := fs.ReadDir(g.files, dir)
	g.incomplete = g.incomplete || err != nil
	for _, entry := range entries {
		if path.Ext(entry.Name()) == ".go" && (withTests || !strings.HasSuffix(entry.Name(), "_test.go")) {
			g.visitFile(path.Join(dir, entry.Name()))
		}
	}
}

func (g *goImports) visitFile(name string) {
	file, err := parser.ParseFile(token.NewFileSet(), name, readText(g.files, name), parser.ImportsOnly)
	if err != nil {
		g.incomplete = true
		return
	}
	for _, spec := range file.Imports {
		importPath, err := strconv.Unquote(spec.Path.Value)
		if err != nil || slices.Contains(opaqueImports, importPath) {
			g.incomplete = true
		}
		if importPath == "embed" {
			g.readers = append(g.readers, path.Dir(name))
		}
		for _, dir := range g.modules.folders(importPath) {
			g.visit(dir, false)
		}
	}
}

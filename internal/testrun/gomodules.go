package testrun

import (
	"io/fs"
	"path"
	"strings"
)

// goModules finds the Go modules of a workspace, when first asked.
type goModules struct {
	files fs.FS
	paths map[string]string // each module's path, by its folder
}

func (m *goModules) find() {
	if m.paths != nil {
		return
	}
	m.paths = map[string]string{}
	// A folder that cannot be read holds no module that Go could build.
	_ = fs.WalkDir(m.files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Name() == "go.mod":
			m.paths[path.Dir(name)] = modulePath(readText(m.files, name))
		}
		return nil
	})
}

// folders returns the folders of the workspace that an import path may mean.
func (m *goModules) folders(importPath string) []string {
	m.find()
	found := map[string]bool{}
	var dirs []string
	for moduleDir, module := range m.paths {
		below, ok := strings.CutPrefix(importPath+"/", module+"/")
		dir := path.Join(moduleDir, below)
		if ok && !found[dir] && exists(m.files, dir) {
			found[dir] = true
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// owner returns the folder of the module that holds dir.
func (m *goModules) owner(dir string) string {
	for dir != "." && dir != "/" && !exists(m.files, path.Join(dir, "go.mod")) {
		dir = path.Dir(dir)
	}
	return dir
}

func modulePath(gomod string) string {
	for line := range strings.Lines(gomod) {
		words := strings.Fields(line)
		if len(words) > 1 && words[0] == "module" {
			return strings.Trim(words[1], "\"`")
		}
	}
	return ""
}

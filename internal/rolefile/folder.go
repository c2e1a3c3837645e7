package rolefile

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/text"
)

// Folder holds a project's own role files, each named NAME.md.
const Folder = ".orchestrator/roles"

// PathOf returns the path of a role's file in Folder.
func PathOf(role string) string { return Folder + "/" + role + ".md" }

// Names returns the NAME of each file in the Folder of the project at root.
// Hidden files and backups are passed over. Every error is a *fault.Input.
func Names(root string) (names []string, err error) {
	if _, err := os.Lstat(filepath.Join(root, Folder)); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	at, err := locate(root, Folder)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(filepath.Join(at.dir, at.name))
	if err != nil {
		return nil, fault.New("%s cannot be listed: %v", Folder, cause(err)).Remedy("Make it a readable folder, or remove it.")
	}
	for _, e := range entries {
		switch name, ext := e.Name(), path.Ext(e.Name()); {
		case strings.HasPrefix(name, "."):
		case ext == ".md":
			names = append(names, strings.TrimSuffix(name, ext))
		case slices.Contains([]string{".md", ".markdown", ".txt"}, strings.ToLower(ext)):
			return nil, fault.New("%s/%s is not read: a role's file is named NAME.md", Folder, name).Remedy("Rename it, or move it elsewhere.")
		}
	}
	return names, nil
}

// Read reads a role's file in Folder. Every error is a *fault.Input.
func Read(root, role string) (File, error) {
	f, h, err := read(root, PathOf(role))
	if err != nil {
		return File{}, err
	}
	switch value, _ := h.get("replace"); strings.ToLower(value) {
	case "true", "yes", "on":
		f.Replace = true
	case "false", "no", "off", "":
	default:
		return File{}, fault.New("%s: replace must be true or false, not %q", f.Path, text.Line(value, 40)).
			Remedy("Write `replace: true` to replace the role's instructions, or leave it out to add to them.")
	}
	f.Ignored = slices.DeleteFunc(slices.Sorted(maps.Keys(h)), func(key string) bool {
		return slices.Contains([]string{"replace", "name", "description"}, strings.ToLower(key))
	})
	return f, nil
}

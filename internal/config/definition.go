package config

import (
	"os"
	"path/filepath"
	"strings"
)

// definitionPath reads the path of an agent definition; own says that the
// user's file gives it. The file goes to a model, so a project may name only one
// of its own. The empty path restores the role's instructions.
func definitionPath(n node, own bool) (string, error) {
	path, err := trimmed(n)
	if err != nil || path == "" {
		return "", err
	}
	rest, inHome := strings.CutPrefix(path, "~/")
	switch {
	case !inHome && !filepath.IsAbs(path):
		return projectPath(n)
	case !own:
		return "", n.fault("%s: a project may name only its own files, not %q", n.path, path).
			Remedy("Write it relative to the project's root, or move the key to your own file (by default ~/.config/tewake/%s).", FileName)
	case !inHome:
		return filepath.Clean(path), nil
	}
	home, err := os.UserHomeDir()
	if err != nil || !filepath.IsAbs(home) {
		return "", n.fault("%s starts with ~, but HOME is not set to an absolute path", n.path).Remedy("Write the whole path.")
	}
	return filepath.Join(home, rest), nil
}

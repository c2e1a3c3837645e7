package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tewake/tewake/internal/sandbox/confine"
)

// devices are the files outside the policy that ordinary programs write.
var devices = []string{"/proc", "/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts", "/dev/dri"}

// landlockRules returns p as rules that only allow.
func (p Policy) landlockRules() rules {
	p.Write = slices.Concat(p.Write, devices)
	own := p.existingRules().withSharedTemp(append([]string{"/dev/shm"}, tempFolders...)...)
	var hidden []string
	for _, rule := range own {
		if rule.Access == confine.Hidden {
			hidden = append(hidden, rule.Path)
		}
	}
	allowed := readableAround("/", hidden)
	for _, rule := range own {
		switch rule.Access {
		case confine.Writable:
			allowed = append(allowed, rule)
		case confine.ReadOnly:
			if slices.ContainsFunc(hidden, func(path string) bool { return Contains(path, rule.Path) }) {
				allowed = append(allowed, readableAround(rule.Path, hidden)...)
			}
		}
	}
	return allowed.sorted()
}

// readableAround returns rules for all at and below path that is not hidden. A folder
// with something hidden in it gets none, and its other entries get one each.
func readableAround(path string, hidden []string) rules {
	if slices.Contains(hidden, path) {
		return nil
	}
	if !slices.ContainsFunc(hidden, func(name string) bool { return Contains(path, name) }) {
		return rules{{Path: path, Access: confine.ReadOnly}}
	}
	var readable rules
	for _, name := range entriesOf(path, hidden) {
		readable = append(readable, readableAround(name, hidden)...)
	}
	return readable
}

// entriesOf returns the paths in a folder other than links, whose targets have their
// own rules. Of a folder that cannot be listed, as /home may be, it returns those that
// lead to the known paths.
func entriesOf(folder string, known []string) []string {
	var paths []string
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Type() != fs.ModeSymlink {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	if err == nil {
		return paths
	}
	for _, path := range known {
		for ; path != folder && Contains(folder, path); path = filepath.Dir(path) {
			if filepath.Dir(path) == folder && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

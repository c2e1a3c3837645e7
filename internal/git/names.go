package git

import (
	"io/fs"
	"strings"
)

// Short abbreviates a commit's ID for people.
func Short(commit string) string { return commit[:min(len(commit), 10)] }

// Paths returns the path of each change.
func Paths(changes []Change) []string {
	paths := make([]string, len(changes))
	for i, c := range changes {
		paths[i] = c.Path
	}
	return paths
}

// AllPaths returns the path of every file in what Repo.Files gave.
func AllPaths(files fs.FS) (paths []string, err error) {
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, name)
		}
		return err
	})
	return paths, err
}

// Clash reports whether two branches cannot both exist.
func Clash(a, b string) bool {
	return strings.HasPrefix(a+"/", b+"/") || strings.HasPrefix(b+"/", a+"/")
}

// Quote returns a name as it can be pasted into a shell.
func Quote(name string) string {
	if strings.ContainsAny(name, "!\"#$&'()*;<>?[\\]`{|}~ \t\n") {
		return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
	}
	return name
}

package isolate

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// systemDirs hold many links, all of them the operating system's.
var systemDirs = []string{"/bin", "/sbin", "/usr/bin", "/usr/sbin"}

// findLinkedPrograms returns the programs on PATH that are symbolic links into the
// checkout from outside it, as `npm link` makes them. It maps each program to its
// path in the checkout.
func (c *checkout) findLinkedPrograms(dirs []string) map[string]string {
	linked := map[string]string{}
	for _, dir := range dirs {
		_, inside := c.locate(dir)
		if inside || !filepath.IsAbs(dir) || slices.Contains(systemDirs, dir) {
			continue
		}
		entries, _ := os.ReadDir(dir) // PATH often names folders that are not there
		for _, entry := range entries {
			if entry.Type()&os.ModeSymlink == 0 {
				continue
			}
			link := filepath.Join(dir, entry.Name())
			target, ok := c.locate(link)
			// A link to an untracked file is how a user installs a build to work with.
			if ok && c.head.Has(target.name) && findProgram(entry.Name(), dirs) == link {
				linked[entry.Name()] = target.name
			}
		}
	}
	return linked
}

// shadowLinkedPrograms puts the workspace's copy of each linked program first on PATH.
func (c *checkout) shadowLinkedPrograms(env *variables, ws Workspace) error {
	if len(c.linked) == 0 {
		return nil
	}
	dir := filepath.Join(ws.Private, "linked-"+digestOf(c.linked))
	var files []file
	for _, program := range slices.Sorted(maps.Keys(c.linked)) {
		// A shell would pass over a link whose file the commit deletes, and find the user's.
		files = append(files, file{program, forwarder(filepath.Join(ws.Dir, c.linked[program])), 0o755})
	}
	env.prepend("PATH", dir)
	return writeFiles(dir, files)
}

// forwarder returns a script that runs program with its own arguments.
func forwarder(program string) string { return "#!/bin/sh\nexec " + quote(program) + " \"$@\"\n" }

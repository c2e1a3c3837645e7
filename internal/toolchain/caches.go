package toolchain

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/sandbox"
)

// Machine is what is known of the user's tools.
type Machine struct {
	// OS is a value of runtime.GOOS.
	OS     string
	Getenv func(name string) string
	// Installed reports whether a program is on PATH.
	Installed func(program string) bool
	// Checkouts holds the user's folders of the repository.
	Checkouts []string
	// Spare is a folder of tewake's, for the caches that the user does not have.
	Spare string
}

// hasAny reports whether one of some programs, separated by spaces, is installed.
func (m Machine) hasAny(programs string) bool {
	return slices.ContainsFunc(strings.Fields(programs), func(program string) bool {
		return m.Installed(program) || program == "java" && m.Getenv("JAVA_HOME") != ""
	})
}

// Tools is what toolchains need in a sandbox.
type Tools struct {
	// Writable holds their caches.
	Writable []string

	// variables holds those that are the same for every workspace.
	variables []sandbox.Assignment
	// settings holds the rows of workspaceSettings for the tools that are installed.
	settings           []workspaceSetting
	needsRuntimeFolder bool
}

// PrepareTools finds the caches of the user's toolchains.
//
// A cache that the user has is shared with the sandbox. For any other, a variable leads
// the tool to m.Spare, so that nothing new appears in the home folder. So it does for
// a cache that cannot safely be written, such as one with a folder of PATH in it.
func PrepareTools(m Machine) Tools {
	var tools Tools
	for _, c := range knownCaches(m) {
		tools.add(m, c)
	}
	slices.Sort(tools.Writable)
	tools.Writable = slices.Compact(tools.Writable)
	for _, setting := range workspaceSettings {
		if setting.programs == "" || m.hasAny(setting.programs) {
			tools.settings = append(tools.settings, setting)
		}
	}
	tools.variables = append(tools.variables, unsignedCommits(m)...)
	// Without one, pnpm writes in /tmp, which may be read-only.
	tools.needsRuntimeFolder = m.Getenv("XDG_RUNTIME_DIR") != "" || m.Installed("pnpm")
	return tools
}

// Caches returns the folders that toolchains write, for the sandbox of an agent's own,
// in which no variable can move them. Some may be missing.
func Caches(getenv func(name string) string, installed func(program string) bool) []string {
	m := Machine{OS: runtime.GOOS, Getenv: getenv, Installed: installed}
	var folders []string
	for _, c := range knownCaches(m) {
		folder, _ := c.locate(m)
		isNeeded := pathExists(folder) || c.essential && m.hasAny(c.programs)
		if !filepath.IsAbs(folder) || !isNeeded || c.holdsPrograms {
			continue
		}
		c.locks = nil // which are no folders
		folders = append(folders, slices.DeleteFunc(c.writableIn(folder), m.isProtected)...)
	}
	return folders
}

func (t *Tools) add(m Machine, c cache) {
	folder, isNamed := c.locate(m)
	if isNamed && !filepath.IsAbs(folder) {
		return // it lies in the workspace, or is a word such as "off"
	}
	isThere := filepath.IsAbs(folder) && pathExists(folder)
	isUsers := isThere || isNamed
	isSafe := func() bool { return !slices.ContainsFunc(c.writableIn(folder), m.isProtected) }
	switch {
	case !isThere && !m.hasAny(c.programs): // the tool is not in use
	case isUsers && c.holdsPrograms: // the user's own stays read-only
	case isUsers && isSafe():
		t.share(m, c, folder)
	case c.variable.Takes(m.Spare):
		t.moveToSpare(m, c)
	case c.essential && isSafe():
		t.share(m, c, folder)
	}
}

func (t *Tools) moveToSpare(m Machine, c cache) {
	name := strings.ToLower(c.variable.Name)
	if len(c.parts) > 0 {
		c.alwaysNamed = true
		t.share(m, c, filepath.Join(m.Spare, name))
		return
	}
	// One folder holds all of these, since each writable path costs every process a mount.
	whole := filepath.Join(m.Spare, "caches")
	t.Writable = append(t.Writable, whole)
	t.variables = append(t.variables, sandbox.Assignment{Variable: c.variable, Value: filepath.Join(whole, name)})
}

// share makes c writable at folder.
func (t *Tools) share(m Machine, c cache, folder string) {
	if len(c.parts) == 0 || m.hasAny(c.programs) {
		_ = c.makeIn(folder) // the tool would fail in the same way, and will say so
	}
	for _, path := range c.writableIn(folder) {
		if pathExists(path) {
			t.Writable = append(t.Writable, path)
		}
	}
	if c.alwaysNamed {
		t.variables = append(t.variables, sandbox.Assignment{Variable: c.variable, Value: folder})
	}
}

// isProtected reports whether writing at path could change the checkout, the user's
// settings or a program on PATH.
func (m Machine) isProtected(path string) bool {
	// Links are followed only on this side, since PATH can be long.
	resolved := sandbox.Resolve(path)
	holds := func(other string) bool {
		return sandbox.Contains(filepath.Clean(path), other) || sandbox.Contains(resolved, other)
	}
	liesIn := func(checkout string) bool { return sandbox.Contains(checkout, resolved) }
	protected := slices.Concat(m.Checkouts, filepath.SplitList(m.Getenv("PATH")), []string{m.Getenv("HOME"), m.Spare})
	return slices.ContainsFunc(protected, holds) || slices.ContainsFunc(m.Checkouts, liesIn)
}

// A cache is where a tool keeps what it can fetch or build again.
type cache struct {
	// programs names those that show that the tool may be used, separated by spaces.
	programs string
	// variable moves the folder. A cache that has none is writable only if it exists.
	variable sandbox.Variable
	// folder is the tool's default. If it is empty, the default is never used.
	folder string
	// parts is set if the folder also holds settings or programs. Then only these
	// folders in it are writable, and the files in locks.
	parts, locks []string
	// isList says that the variable may name several folders, of which the tool writes the first.
	isList bool
	// alwaysNamed says that the tool may choose another folder unless the variable is set.
	alwaysNamed bool
	// holdsPrograms says that the folder is no mere cache, so the user's own is only read.
	holdsPrograms bool
	// essential says that no project of the toolchain builds without the folder.
	essential bool
}

// locate returns the user's folder, and whether the variable names it.
func (c cache) locate(m Machine) (folder string, isNamed bool) {
	named := c.variable.In(m.Getenv(c.variable.Name))
	folder = cmp.Or(named, c.folder)
	if c.isList {
		folder, _, _ = strings.Cut(folder, string(filepath.ListSeparator))
	}
	return folder, named != ""
}

func (c cache) writableIn(folder string) []string {
	if len(c.parts) == 0 {
		return []string{folder}
	}
	var paths []string
	for _, name := range slices.Concat(c.parts, c.locks) {
		paths = append(paths, filepath.Join(folder, name))
	}
	return paths
}

// makeIn creates what is to be writable, which the tool could not do in a read-only folder.
func (c cache) makeIn(folder string) error {
	err := os.MkdirAll(folder, 0o755)
	for _, name := range c.parts {
		err = errors.Join(err, os.MkdirAll(filepath.Join(folder, name), 0o755))
	}
	for _, name := range c.locks {
		if path := filepath.Join(folder, name); !pathExists(path) {
			err = errors.Join(err, os.WriteFile(path, nil, 0o644))
		}
	}
	return err
}

func pathExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

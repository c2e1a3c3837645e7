package toolchain

import (
	"io/fs"
	"path"
	"strings"
)

// A folder is one place in a commit, as detection may look at it.
type folder struct {
	files     fs.FS
	dir       string // "." is the root
	installed func(program string) bool
}

func (f folder) has(name string) bool {
	info, err := fs.Stat(f.files, path.Join(f.dir, name))
	return err == nil && !info.IsDir()
}

// read returns the content of a file, or "" if it cannot be read.
func (f folder) read(name string) string {
	data, _ := fs.ReadFile(f.files, path.Join(f.dir, name))
	return string(data)
}

// above reports whether a folder that holds f has a file of that name.
func (f folder) above(name string) bool {
	for f.dir != "." {
		if f.dir = path.Dir(f.dir); f.has(name) {
			return true
		}
	}
	return false
}

// fromRoot returns a line for sh that starts at the root and runs line in f.
func (f folder) fromRoot(line string) string {
	if f.dir == "." || line == "" {
		return line
	}
	// With ./ the name is neither an option nor looked up in CDPATH.
	return "cd './" + strings.ReplaceAll(f.dir, "'", `'\''`) + "' && " + line
}

// within reports whether name is dir or lies in it.
func within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}

package git

import (
	"io/fs"
	"time"
)

// node is the fs.FileInfo of an entry in a view.
type node struct {
	view  *view
	name  string
	entry entry
}

func (n node) Name() string       { return n.name }
func (n node) IsDir() bool        { return n.entry.isFolder() }
func (n node) ModTime() time.Time { return time.Time{} }
func (n node) Sys() any           { return nil }

// Size reads the file: asking git for every size in advance would make a
// partial clone download them all. It is 0 if the file cannot be read.
func (n node) Size() int64 {
	if n.IsDir() {
		return 0
	}
	content, _ := n.view.read(n.entry.id)
	return int64(len(content))
}

func (n node) Mode() fs.FileMode {
	switch n.entry.mode {
	case modeFolder, modeSubmodule:
		return fs.ModeDir | 0o555
	case modeSymlink:
		return fs.ModeSymlink | 0o555
	case modeExecutable:
		return 0o555
	default:
		return 0o444
	}
}

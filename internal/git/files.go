package git

import (
	"context"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"
	"syscall"
)

const (
	maxLinks      = 40
	maxCachedBlob = 256 << 10
)

// Files returns a read-only view of commit, usable until ctx ends. The first
// look costs one process for the names, and each file one more when it is
// read; both are remembered. Symbolic links are followed within the commit. A
// submodule is an empty folder.
func (r *Repo) Files(ctx context.Context, commit string) (fs.FS, error) {
	if _, err := r.Tree(ctx, commit); err != nil {
		return nil, err
	}
	return &view{
		list: sync.OnceValues(func() (listing, error) { return r.list(ctx, commit) }),
		read: func(id string) (string, error) { return r.blob(ctx, id) },
	}, nil
}

func (r *Repo) blob(ctx context.Context, id string) (string, error) {
	if content, ok := r.blobs.get(id); ok {
		return content, nil
	}
	content, err := r.git(ctx, "cat-file", "blob", id)
	if err == nil && len(content) <= maxCachedBlob {
		r.blobs.put(id, content, len(content)+len(id))
	}
	return content, err
}

type view struct {
	list func() (listing, error)
	read func(id string) (string, error)
}

// Open implements fs.FS.
func (v *view) Open(name string) (fs.File, error) {
	found, err := v.find(name)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return &file{node: node{v, path.Base(name), found}}, nil
}

// find returns the entry that name leads to.
func (v *view) find(name string) (entry, error) {
	if !fs.ValidPath(name) {
		return entry{}, fs.ErrInvalid
	}
	entries, err := v.list()
	if err != nil {
		return entry{}, err
	}
	root := entry{path: ".", mode: modeFolder}
	at, rest := root, name
	for links := 0; rest != "" && rest != "."; {
		var next string
		next, rest, _ = strings.Cut(rest, "/")
		i, ok := entries.search(path.Join(at.path, next))
		if !ok {
			return entry{}, fs.ErrNotExist
		}
		if at = entries[i]; at.mode != modeSymlink {
			continue
		}
		target, err := v.read(at.id)
		if err != nil {
			return entry{}, err
		}
		if links++; links > maxLinks || path.IsAbs(target) {
			return entry{}, fs.ErrNotExist
		}
		at, rest = root, path.Join(path.Dir(at.path), target, rest)
	}
	return at, nil
}

// children returns what is directly in folder, sorted by name.
func (v *view) children(folder string) ([]fs.DirEntry, error) {
	entries, err := v.list()
	prefix := folder + "/"
	if folder == "." {
		prefix = ""
	}
	var children []fs.DirEntry
	start, _ := entries.search(prefix)
	for _, e := range entries[start:] {
		name, inside := strings.CutPrefix(e.path, prefix)
		if !inside {
			break
		}
		if !strings.Contains(name, "/") {
			children = append(children, fs.FileInfoToDirEntry(node{v, name, e}))
		}
	}
	return children, err
}

// file is an open file or folder. Nothing is fetched until it is read.
type file struct {
	node    node
	content *strings.Reader
	listed  int
}

func (f *file) Stat() (fs.FileInfo, error) { return f.node, nil }
func (f *file) Close() error               { return nil }

func (f *file) Read(p []byte) (int, error) {
	if f.node.IsDir() {
		return 0, &fs.PathError{Op: "read", Path: f.node.entry.path, Err: syscall.EISDIR}
	}
	if f.content == nil {
		content, err := f.node.view.read(f.node.entry.id)
		if err != nil {
			return 0, &fs.PathError{Op: "read", Path: f.node.entry.path, Err: err}
		}
		f.content = strings.NewReader(content)
	}
	return f.content.Read(p)
}

func (f *file) ReadDir(n int) ([]fs.DirEntry, error) {
	if !f.node.IsDir() {
		return nil, &fs.PathError{Op: "readdir", Path: f.node.entry.path, Err: syscall.ENOTDIR}
	}
	children, err := f.node.view.children(f.node.entry.path)
	if err != nil {
		return nil, err
	}
	children = children[f.listed:]
	if n > 0 {
		if len(children) == 0 {
			return nil, io.EOF
		}
		children = children[:min(n, len(children))]
	}
	f.listed += len(children)
	return children, nil
}

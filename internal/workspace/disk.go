package workspace

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// removeAll is os.RemoveAll that also copes with read-only folders, such as
// those of Go's module cache.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	unlockAll(dir)
	return os.RemoveAll(dir)
}

// unlockAll unlocks dir and every folder in it, and lets the owner read every
// file. It follows no symbolic link.
func unlockAll(dir string) {
	_ = filepath.WalkDir(dir, func(path string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() && unlock(path) {
			return nil
		}
		if info, err := e.Info(); err == nil && info.Mode().IsRegular() && info.Mode()&0o400 == 0 {
			_ = os.Chmod(path, info.Mode()|0o400)
		}
		return nil
	})
}

// unlock reports whether dir is a folder, and not a link to one. If so it lets
// the owner read and write there; where it cannot, the next use says why.
func unlock(dir string) bool {
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() {
		return false
	}
	if info.Mode().Perm()&0o700 != 0o700 {
		_ = os.Chmod(dir, info.Mode()|0o700)
	}
	return true
}

// hasEntries reports whether dir is a folder with something in it.
func hasEntries(dir string) bool {
	if !unlock(dir) {
		return false
	}
	folder, err := os.Open(dir)
	if err != nil {
		return false
	}
	names, _ := folder.Readdirnames(1)
	_ = folder.Close()
	return len(names) > 0
}

func emptyFolder(dir string) error {
	if unlock(dir) && !hasEntries(dir) {
		return nil
	}
	if err := removeAll(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o700)
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// direct reports whether each folder on the way from Dir to name is a real one
// or absent, so that using the name follows no symbolic link.
func (w *Workspace) direct(name string) bool {
	parent := path.Dir(name)
	if parent == "." {
		return true
	}
	folder := filepath.Join(w.Dir, parent)
	return w.direct(parent) && (unlock(folder) || !exists(folder))
}

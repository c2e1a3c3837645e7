package workspace

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tewake/tewake/internal/git"
)

// gitFolders returns all the folders of a fresh .git with these files, each
// before those inside it.
func gitFolders(files map[string]git.BorrowedFile) []string {
	folders := []string{"info", "refs"}
	for name := range files {
		for folder := filepath.Dir(name); folder != "."; folder = filepath.Dir(folder) {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	return append([]string{"."}, slices.Compact(folders)...)
}

// resetGit leaves the workspace's .git as if it had just been made, with HEAD
// at commit.
func (w *Workspace) resetGit(ctx context.Context, commit string) error {
	files, err := w.repo.BorrowerFiles(ctx, commit)
	if err != nil {
		return err
	}
	return w.writeGit(files)
}

// GitDir returns the path of the workspace's own git directory, which is never trusted.
func (w *Workspace) GitDir() string { return filepath.Join(w.Dir, ".git") }

// writeGit leaves the workspace's .git with just the given files and a copy of the
// private index. It replaces only what differs: after most turns that is nothing, and
// on some disks deleting a folder takes longer than running git.
func (w *Workspace) writeGit(missing map[string]git.BorrowedFile) error {
	index, err := os.ReadFile(w.indexFile)
	if err != nil {
		return err
	}
	missing["index"] = git.PlainFile(string(index))

	dir := w.GitDir()
	folders := gitFolders(missing)
	for _, folder := range folders {
		if err := pruneGit(dir, folder, folders, missing); err != nil {
			return err
		}
	}
	for name, file := range missing {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(file.Content), file.Mode); err != nil {
			return err
		}
	}
	// Git trusts only those entries that are older than the index.
	written := w.indexed.file.ModTime()
	return os.Chtimes(filepath.Join(dir, "index"), written, written)
}

// pruneGit makes folder exist in the git directory dir, and removes from it all
// that is not among folders or wanted. It takes the files that are right already
// out of wanted.
func pruneGit(dir, folder string, folders []string, wanted map[string]git.BorrowedFile) error {
	if !unlock(filepath.Join(dir, folder)) {
		return emptyFolder(filepath.Join(dir, folder))
	}
	entries, err := os.ReadDir(filepath.Join(dir, folder))
	if err != nil {
		return err
	}
	for _, e := range entries {
		name := filepath.Join(folder, e.Name())
		if slices.Contains(folders, name) {
			continue
		}
		if file, ok := wanted[name]; ok && holds(filepath.Join(dir, name), e, file) {
			delete(wanted, name)
		} else if err := removeAll(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// holds reports whether e, at path, is a plain file that is as wanted.
func holds(path string, e fs.DirEntry, wanted git.BorrowedFile) bool {
	const ownersBits = 0o700
	info, err := e.Info()
	if err != nil || !info.Mode().IsRegular() || info.Mode()&ownersBits != wanted.Mode&ownersBits || info.Size() != int64(len(wanted.Content)) {
		return false
	}
	found, err := os.ReadFile(path)
	return err == nil && string(found) == wanted.Content
}

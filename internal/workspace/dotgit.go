package workspace

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// gitFolders returns all the folders of a fresh .git with these files, each
// before those inside it.
func gitFolders(files map[string]string) []string {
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
// at commit. It replaces only what differs: after most turns that is nothing,
// and on some disks deleting a folder takes longer than running git.
func (w *Workspace) resetGit(ctx context.Context, commit string) error {
	missing, err := w.repo.BorrowerFiles(ctx, commit)
	if err != nil {
		return err
	}
	index, err := os.ReadFile(w.indexFile)
	if err != nil {
		return err
	}
	missing["index"] = string(index)

	dir := filepath.Join(w.Dir, ".git")
	folders := gitFolders(missing)
	for _, folder := range folders {
		if err := pruneGit(dir, folder, folders, missing); err != nil {
			return err
		}
	}
	for name, content := range missing {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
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
func pruneGit(dir, folder string, folders []string, wanted map[string]string) error {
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
		if content, ok := wanted[name]; ok && holds(filepath.Join(dir, name), e, content) {
			delete(wanted, name)
		} else if err := removeAll(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// holds reports whether e, at path, is a plain and writable file with content.
func holds(path string, e fs.DirEntry, content string) bool {
	info, err := e.Info()
	if err != nil || !info.Mode().IsRegular() || info.Mode()&0o200 == 0 || info.Size() != int64(len(content)) {
		return false
	}
	found, err := os.ReadFile(path)
	return err == nil && string(found) == content
}

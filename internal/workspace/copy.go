package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/glob"
)

// Copy brings untracked files from the user's checkout, and returns their
// CopyDigest. Each of files is a path, a folder or a glob, relative to the
// project. Call it after every Checkout. The copies never enter a Snapshot.
// A file is passed over if the checked-out commit has its path, or if a
// symbolic link is on the way to it.
func (w *Workspace) Copy(files []string) (string, error) {
	names, err := Copies(w.repo, files)
	if err != nil || len(names) == 0 {
		return "", err
	}
	if err := w.copy(names); err != nil {
		return "", fmt.Errorf("copy files to workspace %s: %w", w.Name, err)
	}
	return digest(w.repo.Root, names)
}

// CopyDigest returns a digest of the names and contents of what Copy would
// bring: "" if that is nothing.
func CopyDigest(repo *git.Repo, files []string) (string, error) {
	names, err := Copies(repo, files)
	if err != nil || len(names) == 0 {
		return "", err
	}
	return digest(repo.Root, names)
}

// Copied returns the paths that Copy has brought since the last Checkout.
func (w *Workspace) Copied() []string {
	return slices.Compact(slices.Sorted(slices.Values(w.copied.read())))
}

// Unmatched returns those of Copy's patterns that name no file, tracked or not.
func Unmatched(repo *git.Repo, patterns []string) ([]string, error) {
	var unmatched []string
	for _, pattern := range patterns {
		names, err := matchFiles(repo, pattern)
		if err != nil {
			return nil, err
		}
		if len(names) == 0 {
			unmatched = append(unmatched, pattern)
		}
	}
	return unmatched, nil
}

// Copies returns the untracked files that patterns name, sorted.
func Copies(repo *git.Repo, patterns []string) ([]string, error) {
	var names []string
	for _, pattern := range patterns {
		matches, err := matchFiles(repo, pattern)
		if err != nil {
			return nil, err
		}
		names = append(names, matches...)
	}
	slices.Sort(names)
	return repo.Untracked(context.Background(), slices.Compact(names))
}

func matchFiles(repo *git.Repo, given string) ([]string, error) {
	pattern := path.Clean(given)
	if !fs.ValidPath(pattern) || !glob.Valid(pattern) {
		return nil, fault.New("copy: %q is not a path or a glob inside the project", given).
			Remedy("Write it from the project's top folder, such as .env or config/*.local.json.")
	}
	var names []string
	root := os.DirFS(repo.Root)
	for _, variant := range []string{pattern, path.Join(pattern, "**")} {
		matches, err := glob.Find(root, variant)
		if err != nil {
			return nil, fmt.Errorf("find %s: %w", given, err)
		}
		names = append(names, matches...)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		info, err := fs.Stat(root, name)
		return err != nil || !info.Mode().IsRegular() || slices.Contains(strings.Split(name, "/"), ".git")
	}), nil
}

func (w *Workspace) copy(names []string) error {
	commit := w.held.first()
	if !w.Holds(commit) {
		return ErrGone
	}
	layout, err := w.repo.Layout(context.Background(), commit)
	if err != nil {
		return err
	}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		inside := func(submodule string) bool { return strings.HasPrefix(name, submodule+"/") }
		return layout.Has(name) || !w.direct(name) || slices.ContainsFunc(layout.Submodules, inside)
	})
	if len(names) == 0 {
		return nil
	}
	// Noted first, so that no crash leaves a secret that a Snapshot would take.
	if err := w.copied.add(names...); err != nil {
		return err
	}
	for _, name := range names {
		if err := copyFile(filepath.Join(w.repo.Root, name), filepath.Join(w.Dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// copyFile replaces whatever is at to, and keeps the mode and time of from.
func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if err := errors.Join(removeAll(to), os.MkdirAll(filepath.Dir(to), 0o755)); err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// removeCopies undoes Copy, so that no file outlives the setting that named it.
func (w *Workspace) removeCopies() error {
	for _, name := range w.copied.read() {
		file := filepath.Join(w.Dir, name)
		if !w.direct(name) || unlock(file) { // a folder there is somebody's work
			continue
		}
		if err := removeAll(file); err != nil {
			return err
		}
	}
	return w.copied.remove()
}

func digest(root string, names []string) (string, error) {
	var sums []byte
	for _, name := range names {
		file, err := os.Open(filepath.Join(root, name))
		if err != nil {
			return "", fmt.Errorf("read a file to copy: %w", err)
		}
		hash := sha256.New()
		_, err = io.Copy(hash, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return "", fmt.Errorf("read a file to copy: %w", err)
		}
		sums = fmt.Appendf(sums, "%x %s\x00", hash.Sum(nil), name)
	}
	sum := sha256.Sum256(sums)
	return hex.EncodeToString(sum[:]), nil
}

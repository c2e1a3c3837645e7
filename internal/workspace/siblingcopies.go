package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
)

// placeSiblings brings the copies beside Dir up to date, and removes those that
// are no longer needed.
func (w *Workspace) placeSiblings(ctx context.Context, commit string) error {
	siblings, err := w.findSiblings(ctx, commit)
	if err != nil {
		return err
	}
	wanted := map[string]siblingFile{} // by path from home
	var tops []string
	for _, s := range siblings {
		for name, info := range s.files {
			wanted[path.Join(strings.TrimPrefix(s.Path, "../"), name)] = siblingFile{filepath.Join(s.source, name), info}
		}
		if s.Obstacle == "" {
			tops = text.Union(tops, []string{strings.Split(s.Path, "/")[1]})
		}
	}
	earlier := w.siblings.read()
	for _, top := range earlier {
		if slices.Contains(tops, top) {
			continue
		}
		if err := removeAll(filepath.Join(w.home, top)); err != nil {
			return err
		}
	}
	if !slices.Equal(earlier, tops) {
		if err := w.siblings.remove(); err != nil || len(tops) == 0 {
			return err
		}
		if err := w.siblings.add(tops...); err != nil {
			return err
		}
	}
	for _, top := range tops {
		if err := w.pruneSibling(top, wanted); err != nil {
			return err
		}
	}
	for name, file := range wanted {
		err := file.copyTo(w.home, name)
		// The user may be at work there.
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return fmt.Errorf("copy ../%s: %w", name, err)
		}
	}
	return nil
}

// siblingFile is a file or a link in the user's own sibling.
type siblingFile struct {
	source string
	info   fs.FileInfo
}

// sameAs reports whether copied, with that info, is an up-to-date copy.
func (f siblingFile) sameAs(copied string, info fs.FileInfo) bool {
	if f.info.Mode().IsRegular() {
		return info.Mode().IsRegular() && info.Mode()&0o100 == f.info.Mode()&0o100 &&
			info.Size() == f.info.Size() && info.ModTime().Equal(f.info.ModTime())
	}
	want, _ := os.Readlink(f.source)
	got, err := os.Readlink(copied)
	return err == nil && got == want
}

// copyTo writes the copy. No link may be on the way to it, which pruneSibling sees to.
func (f siblingFile) copyTo(home, name string) error {
	to := filepath.Join(home, name)
	if f.info.Mode().IsRegular() {
		return copyFile(f.source, to)
	}
	target, err := os.Readlink(f.source)
	if err != nil {
		return err
	}
	if err := errors.Join(removeAll(to), os.MkdirAll(filepath.Dir(to), 0o755)); err != nil {
		return err
	}
	return os.Symlink(target, to)
}

// pruneSibling removes each file below top that is not an up-to-date copy, and
// takes those that are out of wanted. It spares the dependencies that a set-up has
// installed there, unless the user has their own.
func (w *Workspace) pruneSibling(top string, wanted map[string]siblingFile) error {
	needed := map[string]bool{}
	for name := range wanted {
		for folder := path.Dir(name); folder != "." && !needed[folder]; folder = path.Dir(folder) {
			needed[folder] = true
		}
	}
	return filepath.WalkDir(filepath.Join(w.home, top), func(full string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		name := full[len(w.home)+1:]
		if entry.IsDir() {
			if needed[name] && unlock(full) {
				return nil
			}
			if toolchain.OriginOf(os.DirFS(w.home), name) != toolchain.Installed {
				if err := removeAll(full); err != nil {
					return err
				}
			}
			return fs.SkipDir
		}
		info, err := entry.Info()
		if file, ok := wanted[name]; ok && err == nil && file.sameAs(full, info) {
			delete(wanted, name)
			return nil
		}
		return removeAll(full)
	})
}

// EditedSiblings returns the paths, from Dir, of the files in the copies of siblings
// that were written or deleted after MarkStart, without the output of tools. The
// next Checkout undoes that.
func (w *Workspace) EditedSiblings(ctx context.Context) ([]string, error) {
	if len(w.siblings.read()) == 0 || !w.Holds(w.held.first()) {
		return nil, nil
	}
	siblings, err := w.findSiblings(ctx, w.held.first())
	if err != nil {
		return nil, err
	}
	written := w.WrittenSinceStart()
	var edited []string
	for _, s := range siblings {
		if s.Obstacle != "" {
			continue
		}
		copied := filepath.Join(w.Dir, s.Path)
		now, _ := listSibling(copied)
		all := maps.Clone(now)
		maps.Copy(all, s.files)
		for name := range all {
			original, had := s.files[name]
			info, has := now[name]
			if had && has && (siblingFile{filepath.Join(s.source, name), original}).sameAs(filepath.Join(copied, name), info) {
				continue
			}
			// The copy also differs where the user has changed the original meanwhile.
			changed := path.Join(s.Path, name)
			if !has {
				changed = path.Dir(changed) // deleting a file changes its folder
			}
			for !exists(filepath.Join(w.Dir, changed)) {
				changed = path.Dir(changed)
			}
			if written(changed) && toolchain.OriginOf(os.DirFS(copied), path.Dir(name)) == toolchain.UnknownOrigin {
				edited = append(edited, path.Join(s.Path, name))
			}
		}
	}
	slices.Sort(edited)
	return edited, nil
}

package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// The git directory of a borrowing repository is never trusted, since its configuration
// can name programs. So git is never started in it: its object files are read from r's.

// withObjectsOf returns c so that it also finds the objects of the git directory dir.
func withObjectsOf(dir string, c call) call {
	objects := filepath.Join(dir, "objects")
	c.env = append(c.env, `GIT_ALTERNATE_OBJECT_DIRECTORIES="`+configQuoting.Replace(objects)+`"`)
	c.config = append(c.config, "core.commitGraph=false", "core.multiPackIndex=false", "pack.useBitmaps=false")
	return c
}

// Import copies objects, with their history and their LFS content, from the git
// directory of a borrowing repository. It leaves out what the commits of known reach,
// which r must have. Each object is checked on its way in, and none is pinned.
func (r *Repo) Import(ctx context.Context, dir string, objects []string, known ...string) error {
	if err := requireIDs(slices.Concat(objects, known)...); err != nil {
		return err
	}
	pack, err := os.CreateTemp("", "tewake-pack-")
	if err != nil {
		return fmt.Errorf("import commits: %w", err)
	}
	defer os.Remove(pack.Name()) //nolint:errcheck // a temporary file
	defer pack.Close()           //nolint:errcheck // the same

	wanted := join(objects, "\n") + excluding(known)
	packing := call{args: []string{"pack-objects", "--quiet", "--revs", "--stdout"}, stdin: wanted, stdout: pack}
	if _, err := r.run(ctx, withObjectsOf(dir, packing)); err != nil {
		return err
	}
	if _, err := pack.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if _, err := r.run(ctx, call{args: []string{"unpack-objects", "-q", "--strict"}, stream: pack}); err != nil {
		return err
	}
	return r.importLFS(ctx, dir)
}

// excluding returns the lines that take what commits reach out of a walk of the history.
func excluding(commits []string) string {
	if len(commits) == 0 {
		return ""
	}
	return "^" + strings.Join(commits, "\n^") + "\n"
}

// importLFS stores the LFS objects that only the git directory dir has. LFS names each
// by its content anew, so a false name does no harm.
func (r *Repo) importLFS(ctx context.Context, dir string) error {
	config, err := r.settings(ctx)
	if err != nil || !config.hasLFS() {
		return err
	}
	root, err := os.OpenRoot(filepath.Dir(dir))
	if err != nil {
		return err
	}
	defer root.Close() //nolint:errcheck // only read
	files, err := fs.Sub(root.FS(), filepath.Base(dir))
	if err != nil {
		return err
	}
	for _, name := range regularFiles(files, path.Join("lfs", "objects")) {
		if _, err := os.Stat(filepath.Join(r.CommonDir, name)); err == nil {
			continue
		}
		content, err := files.Open(name)
		if err != nil {
			return err
		}
		_, err = r.run(ctx, call{args: []string{"lfs", "clean"}, stream: content})
		if err := errors.Join(err, content.Close()); err != nil {
			return err
		}
	}
	return nil
}

// regularFiles returns the plain files at or below name that can be listed.
func regularFiles(files fs.FS, name string) []string {
	var found []string
	_ = fs.WalkDir(files, name, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			found = append(found, name)
		}
		return nil
	})
	return found
}

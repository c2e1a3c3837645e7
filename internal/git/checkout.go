package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Uncommitted returns the paths in the user's checkout that are modified,
// deleted, or untracked and not ignored; a nested repository is one path that
// ends in a slash. The repository's own filters are not run, so a filtered
// file that was only touched may be named too.
func (r *Repo) Uncommitted(ctx context.Context) ([]string, error) {
	config, err := r.settings(ctx)
	if err != nil {
		return nil, err
	}
	status := call{
		// Looking inside a submodule would run that repository's filters.
		args: []string{"status", "--porcelain=v1", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty"},
		env:  []string{"TEWAKE_NOTHING=", "GIT_NO_LAZY_FETCH=1"},
	}
	for _, s := range config {
		if s.isLocal() && strings.HasPrefix(s.key, "filter.") {
			driver := s.key[:strings.LastIndex(s.key, ".")]
			for _, key := range []string{".clean", ".process", ".required"} {
				// Unlike -c, this option allows an equals sign in the driver's name.
				status.flags = append(status.flags, "--config-env="+driver+key+"=TEWAKE_NOTHING")
			}
		}
	}
	out, err := r.run(ctx, status)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, record := range records(out) {
		paths = append(paths, record[len("XY "):])
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// SnapshotCheckout returns the user's checkout as it is on disk, without
// ignored files and nested repositories, as a child of parent; or parent
// itself if that is the same.
func (r *Repo) SnapshotCheckout(ctx context.Context, parent string) (string, error) {
	x, remove, err := r.copyOfUserIndex()
	if err != nil {
		return "", err
	}
	defer remove()
	scan, err := x.Scan(ctx)
	if err != nil {
		return "", err
	}
	tree, err := x.Stage(ctx, scan.Nested)
	if err != nil {
		return "", err
	}
	return r.Extend(ctx, parent, tree, "Include uncommitted changes")
}

// copyOfUserIndex returns a temporary index, and what removes it. Being a
// copy, it knows which files a sparse checkout leaves out.
func (r *Repo) copyOfUserIndex() (*Index, func(), error) {
	x, remove, err := r.tempIndex()
	if err != nil {
		return nil, nil, err
	}
	if err := copyIndex(filepath.Join(r.gitDir, "index"), x.file); err != nil {
		remove()
		return nil, nil, fmt.Errorf("copy the index: %w", err)
	}
	return x, remove, nil
}

// copyIndex copies an index file, if there is one, with its time: git trusts
// only those entries that are older than the index.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, content, 0o644); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

type trackedCache struct {
	sync.Mutex
	index os.FileInfo // of the index that paths came from
	paths []string    // sorted
}

// Untracked returns those of paths that are not in the user's index. It starts
// a process only when that index has changed.
func (r *Repo) Untracked(ctx context.Context, paths []string) ([]string, error) {
	index, err := os.Stat(filepath.Join(r.gitDir, "index"))
	if err != nil || len(paths) == 0 {
		return paths, nil // before the first `git add` there is no index
	}
	r.tracked.Lock()
	defer r.tracked.Unlock()
	if seen := r.tracked.index; seen == nil || !os.SameFile(seen, index) || !seen.ModTime().Equal(index.ModTime()) {
		out, err := r.git(ctx, "ls-files", "-z")
		if err != nil {
			return nil, err
		}
		r.tracked.index, r.tracked.paths = index, records(out)
	}
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, tracked := slices.BinarySearch(r.tracked.paths, path)
		return tracked
	}), nil
}

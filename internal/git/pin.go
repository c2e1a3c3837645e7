package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// pinFolder returns the prefix of run's pins.
func pinFolder(run string) (string, error) {
	if run == "" || strings.HasPrefix(run, ".") || strings.ContainsAny(run, `/*?[\`) {
		return "", fmt.Errorf("%q cannot name a run's refs", run)
	}
	return "refs/tewake/" + run + "/", nil
}

// Pin keeps commit from garbage collection until Unpin, with the ref
// refs/tewake/RUN/COMMIT. Pinning twice is harmless.
func (r *Repo) Pin(ctx context.Context, run, commit string) error {
	folder, err := pinFolder(run)
	if err := errors.Join(err, requireIDs(commit)); err != nil {
		return fmt.Errorf("pin a commit: %w", err)
	}
	_, err = r.run(ctx, call{finish: true, args: []string{"update-ref", "--no-deref", folder + commit, commit}})
	return err
}

// Pins returns the commits that run has pinned.
func (r *Repo) Pins(ctx context.Context, run string) ([]string, error) {
	folder, err := pinFolder(run)
	if err != nil {
		return nil, err
	}
	out, err := r.git(ctx, "for-each-ref", "--format=%(objectname)", folder)
	return lines(out), err
}

// Unpin removes all of run's pins.
func (r *Repo) Unpin(ctx context.Context, run string) error {
	folder, err := pinFolder(run)
	if err != nil {
		return err
	}
	return r.deleteRefs(ctx, folder)
}

func (r *Repo) deleteRefs(ctx context.Context, folder string) error {
	script, err := r.git(ctx, "for-each-ref", "--format=delete %(refname)", folder)
	if err != nil || script == "" {
		return err
	}
	_, err = r.run(ctx, call{finish: true, args: []string{"update-ref", "--no-deref", "--stdin"}, stdin: script})
	return err
}

// ClearLocks removes the lock files that a killed git left on run's pins and
// on its branch, which may be "". The caller must hold the run's lock, so that
// no live tewake owns them.
func (r *Repo) ClearLocks(run, branch string) error {
	folder, err := pinFolder(run)
	if err != nil {
		return err
	}
	locks, err := fs.Glob(os.DirFS(r.CommonDir), folder+"*.lock")
	if err != nil {
		return fmt.Errorf("find stale locks: %w", err)
	}
	if branch != "" {
		if !fs.ValidPath(branch) {
			return fmt.Errorf("%q cannot name a branch", branch)
		}
		locks = append(locks, heads+branch+".lock", "logs/"+heads+branch+".lock")
	}
	for _, lock := range locks {
		// A repository that keeps its refs in tables has no such folders.
		path := filepath.Join(r.CommonDir, lock)
		if _, err := os.Lstat(path); err != nil {
			continue
		}
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("remove a stale lock: %w", err)
		}
	}
	return nil
}

package git

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Applied is the outcome of Apply. At most one of its lists is filled.
type Applied struct {
	Changed   []Change `json:"changed"`
	Conflicts []string `json:"conflicts"`
}

// setAside is the suffix that git gives a file when a folder wants its name.
var setAside = regexp.MustCompile(`~[0-9a-f]{40,64}$`)

// Apply merges the work between base and tip into the files of the user's
// checkout, as they are on disk, and leaves their index and HEAD alone. If
// anything conflicts, or an untracked or ignored file is in the way, it
// changes nothing. Applying the same work again changes nothing either.
//
// earlier holds tips that were applied before. What the files still have of
// those whole does not count as the user's own edit.
func (r *Repo) Apply(ctx context.Context, base, tip string, earlier ...string) (Applied, error) {
	var work []delta
	for _, commit := range append([]string{tip}, earlier...) {
		deltas, err := r.deltas(ctx, base, commit)
		if err != nil {
			return Applied{}, err
		}
		work = append(work, deltas...)
	}
	x, remove, err := r.copyOfUserIndex()
	if err != nil {
		return Applied{}, err
	}
	defer remove()
	disk, err := x.stageFor(ctx, work)
	if err != nil {
		return Applied{}, err
	}

	// With HEAD as a second parent, commits that it shares with tip are not
	// applied over again.
	history := []string{base}
	if head, err := r.Head(ctx); err != nil {
		return Applied{}, err
	} else if head != "" && head != base {
		history = append(history, head)
	}
	for _, commit := range earlier {
		again, err := r.mergeTree(ctx, disk, commit, history...)
		if err != nil {
			return Applied{}, err
		}
		if again.Tree == disk && len(again.Conflicts) == 0 {
			history = append(history, commit)
		}
	}
	merged, err := r.mergeTree(ctx, disk, tip, history...)
	if err != nil {
		return Applied{}, err
	}
	if conflicts := merged.Conflicts; len(conflicts) > 0 {
		for i, path := range conflicts {
			conflicts[i] = setAside.ReplaceAllString(path, "")
		}
		slices.Sort(conflicts)
		return Applied{Conflicts: slices.Compact(conflicts)}, nil
	}

	deltas, err := r.deltas(ctx, disk, merged.Tree)
	if err != nil || len(deltas) == 0 {
		return Applied{}, err
	}
	if conflicts := r.obstacles(deltas); len(conflicts) > 0 {
		return Applied{Conflicts: conflicts}, nil
	}
	// Git makes sure that no file has changed since, before it writes the first.
	if _, err := x.run(ctx, call{finish: true, config: dense, args: []string{"read-tree", "-m", "-u", disk, merged.Tree}}); err != nil {
		return Applied{}, err
	}
	return Applied{Changed: changesOf(deltas)}, nil
}

// stageFor returns a tree of the tracked files as they are on disk, and of any
// other file at a path that work touches.
func (x *Index) stageFor(ctx context.Context, work []delta) (string, error) {
	var present []string
	for _, d := range work {
		if info, blocker := x.repo.onDisk(d.Path); info != nil && blocker == "" && !info.IsDir() {
			present = append(present, d.Path)
		}
	}
	paths := join(present, "\x00")
	for _, c := range []call{
		{args: []string{"add", "--update", "--sparse"}},
		// A new entry has no assume-unchanged or skip-worktree bit to hide an edit.
		{args: []string{"update-index", "--force-remove", "-z", "--stdin"}, stdin: paths, config: dense},
		{args: []string{"update-index", "--add", "--replace", "-z", "--stdin"}, stdin: paths, config: dense},
	} {
		if _, err := x.run(ctx, c); err != nil {
			return "", err
		}
	}
	return x.writeTree(ctx)
}

// onDisk returns what is at path in the user's checkout, or else the parent of
// path that is not a folder. Both are zero if the path is free.
func (r *Repo) onDisk(path string) (info fs.FileInfo, blocker string) {
	for _, parent := range parents(path) {
		if info, err := os.Lstat(filepath.Join(r.Root, parent)); err == nil && !info.IsDir() {
			return nil, parent
		}
	}
	info, _ = os.Lstat(filepath.Join(r.Root, path))
	return info, ""
}

// obstacles returns the files that git does not know of and that deltas would
// overwrite. Git itself protects them only if they are not ignored.
func (r *Repo) obstacles(deltas []delta) []string {
	deleted := map[string]bool{}
	for _, d := range deltas {
		deleted[d.Path] = d.Status == Deleted
	}
	var found []string
	for _, d := range deltas {
		if d.Status != Added {
			continue
		}
		info, blocker := r.onDisk(d.Path)
		switch {
		case blocker != "":
			found = append(found, blocker)
		case info == nil, info.IsDir() && d.mode == modeSubmodule:
		case !info.IsDir():
			if !r.renamedByCase(info, d.Path, deltas) {
				found = append(found, d.Path)
			}
		default:
			_ = fs.WalkDir(os.DirFS(r.Root), d.Path, func(path string, e fs.DirEntry, err error) error {
				if err != nil || !e.IsDir() {
					found = append(found, path)
				}
				return nil
			})
		}
	}
	found = slices.DeleteFunc(found, func(path string) bool { return deleted[path] })
	slices.Sort(found)
	return slices.Compact(found)
}

// IgnoredInTheWay returns the paths at which merging commit into the user's checkout would
// overwrite files that git ignores. Git does that without a word, and `git stash -u` does
// not save them. A folder of such files is one path.
func (r *Repo) IgnoredInTheWay(ctx context.Context, commit string) ([]string, error) {
	head, err := r.Head(ctx)
	if err == nil && head == "" {
		head, err = r.EmptyRoot(ctx)
	}
	if err != nil {
		return nil, err
	}
	deltas, err := r.deltas(ctx, head, commit)
	if err != nil {
		return nil, err
	}
	obstacles := r.obstacles(deltas)
	if len(obstacles) == 0 {
		return nil, nil
	}
	out, err := r.run(ctx, call{
		args:  []string{"check-ignore", "--no-index", "-z", "--stdin"},
		env:   []string{"GIT_LITERAL_PATHSPECS=0"}, // which this command refuses
		stdin: "./" + strings.Join(obstacles, "\x00./") + "\x00",
	})
	if err != nil && !saidNo(err) {
		return nil, err
	}
	added := map[string]bool{}
	for _, d := range deltas {
		added[d.Path] = d.Status == Added
	}
	var paths []string
	for _, file := range records(out) {
		file = strings.TrimPrefix(file, "./")
		folders := parents(file)
		if i := slices.IndexFunc(folders, func(folder string) bool { return added[folder] }); i >= 0 {
			file = folders[i]
		}
		paths = append(paths, file)
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// renamedByCase reports whether the file found at path is one that deltas
// delete, seen under its new name on a disk that ignores case.
func (r *Repo) renamedByCase(found fs.FileInfo, path string, deltas []delta) bool {
	return slices.ContainsFunc(deltas, func(d delta) bool {
		if d.Status != Deleted || !strings.EqualFold(d.Path, path) {
			return false
		}
		old, _ := r.onDisk(d.Path)
		return os.SameFile(old, found)
	})
}

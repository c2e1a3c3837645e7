package git

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// Restore returns a child of commit in which paths, files or folders, are as
// they are in from, or absent if they are absent there. It returns commit
// itself if they are so already.
func (r *Repo) Restore(ctx context.Context, commit, from string, paths []string) (string, error) {
	if len(paths) == 0 {
		return commit, nil
	}
	deltas, err := r.deltas(ctx, commit, from)
	if err != nil {
		return "", err
	}
	named := map[string]bool{}
	for _, name := range paths {
		named[path.Clean(name)] = true
	}
	var edits []string
	for _, d := range deltas {
		if named[d.Path] || slices.ContainsFunc(parents(d.Path), func(folder string) bool { return named[folder] }) {
			edits = append(edits, fmt.Sprintf("%s %s\t%s", d.mode, d.id, d.Path))
		}
	}
	return r.edit(ctx, commit, edits, "Restore files")
}

// WithFiles returns a child of commit that has these contents, by path, and
// lacks the files of without; or commit itself if it is so already.
func (r *Repo) WithFiles(ctx context.Context, commit string, files map[string]string, without ...string) (string, error) {
	var edits []string
	for _, name := range without {
		edits = append(edits, fmt.Sprintf("0 %s\t%s", strings.Repeat("0", len(commit)), name))
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		blob, err := r.run(ctx, call{stdin: files[name], args: []string{"hash-object", "-w", "--stdin"}})
		if err != nil {
			return "", err
		}
		edits = append(edits, fmt.Sprintf("100644 %s\t%s", strings.TrimSpace(blob), name))
	}
	return r.edit(ctx, commit, edits, "Bring in files")
}

// edit applies lines for update-index to the tree of commit.
func (r *Repo) edit(ctx context.Context, commit string, edits []string, message string) (string, error) {
	if len(edits) == 0 {
		return commit, nil
	}
	x, remove, err := r.tempIndex()
	if err != nil {
		return "", err
	}
	defer remove()
	x.config = dense
	if err := x.Reset(ctx, commit); err != nil {
		return "", err
	}
	if _, err := x.run(ctx, call{args: []string{"update-index", "-z", "--index-info"}, stdin: join(edits, "\x00")}); err != nil {
		return "", err
	}
	tree, err := x.writeTree(ctx)
	if err != nil {
		return "", err
	}
	return r.Extend(ctx, commit, tree, message)
}

// parents returns the folders that name is in, outermost first.
func parents(name string) []string {
	var folders []string
	for i := range len(name) {
		if name[i] == '/' {
			folders = append(folders, name[:i])
		}
	}
	return folders
}

package git

import (
	"context"
	"fmt"
	"path"
	"slices"
)

// Restore returns a child of commit in which paths, files or folders, are as
// they are in from, or absent if they are absent there. It returns commit
// itself if they are so already.
func (r *Repo) Restore(ctx context.Context, commit, from string, paths []string) (string, error) {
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
	return r.Extend(ctx, commit, tree, "Restore files")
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

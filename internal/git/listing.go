package git

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// The modes of tree entries, other than that of a plain file.
const (
	modeFolder     = "040000"
	modeExecutable = "100755"
	modeSymlink    = "120000"
	modeSubmodule  = "160000"
)

type entry struct{ path, mode, id string }

func (e entry) isFolder() bool { return e.mode == modeFolder || e.mode == modeSubmodule }

// listing is everything in a tree, at any depth, sorted by path. It is shared
// and never changed.
type listing []entry

func (l listing) search(path string) (int, bool) {
	return slices.BinarySearchFunc(l, path, func(e entry, path string) int { return strings.Compare(e.path, path) })
}

func (r *Repo) list(ctx context.Context, commit string) (listing, error) {
	tree, err := r.Tree(ctx, commit)
	if err != nil {
		return nil, err
	}
	if known, ok := r.listings.get(tree); ok {
		return known, nil
	}
	// The checks of one commit all ask at once. They share one process, which
	// therefore does not end with the caller that started it.
	entries, err, _ := r.listing.Do(tree, func() (any, error) { return r.readListing(context.WithoutCancel(ctx), tree) })
	if err != nil {
		return nil, err
	}
	return entries.(listing), nil
}

func (r *Repo) readListing(ctx context.Context, tree string) (listing, error) {
	out, err := r.git(ctx, "ls-tree", "-r", "-t", "-z", "--full-tree", tree)
	if err != nil {
		return nil, err
	}
	all := records(out)
	entries := make(listing, len(all))
	for i, record := range all {
		object, path, _ := strings.Cut(record, "\t")
		mode, typeAndID, _ := strings.Cut(object, " ")
		_, id, _ := strings.Cut(typeAndID, " ")
		entries[i] = entry{path, mode, id}
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	r.listings.put(tree, entries, len(entries)+1)
	return entries, nil
}

// Blobs returns a digest of the names and contents of those files in commit
// that match. Recent trees cost no process.
func (r *Repo) Blobs(ctx context.Context, commit string, match func(path string) bool) (string, error) {
	entries, err := r.list(ctx, commit)
	if err != nil {
		return "", err
	}
	var matched []byte
	for _, e := range entries {
		if e.mode != modeFolder && match(e.path) {
			matched = fmt.Appendf(matched, "%s %s\x00", e.id, e.path)
		}
	}
	digest := sha256.Sum256(matched)
	return hex.EncodeToString(digest[:]), nil
}

// Layout is the shape of a commit's tree.
type Layout struct {
	Folders    []string // each before those inside it; without the root
	Submodules []string

	entries listing
}

// Layout returns the shape of commit. Recent trees cost no process.
func (r *Repo) Layout(ctx context.Context, commit string) (Layout, error) {
	entries, err := r.list(ctx, commit)
	layout := Layout{entries: entries}
	for _, e := range entries {
		switch e.mode {
		case modeFolder:
			layout.Folders = append(layout.Folders, e.path)
		case modeSubmodule:
			layout.Submodules = append(layout.Submodules, e.path)
		}
	}
	return layout, err
}

// Has reports whether there is a file or a folder at path.
func (l Layout) Has(path string) bool {
	_, ok := l.entries.search(path)
	return ok
}

// Files returns the paths of the files that match.
func (l Layout) Files(match func(path string) bool) []string {
	var paths []string
	for _, e := range l.entries {
		if !e.isFolder() && match(e.path) {
			paths = append(paths, e.path)
		}
	}
	return paths
}

// Empty reports whether the commit has no file at all.
func (l Layout) Empty() bool { return len(l.entries) == 0 }

package git

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// Merged is the outcome of a three-way merge.
type Merged struct {
	// Tree holds conflict markers where text conflicts, and one side's version
	// of a binary file or of a file that the other side deleted.
	Tree      string
	Conflicts []string
}

// Merge applies the difference between base and theirs, which descends from
// base, to the tree of ours, whatever its history is. Between conflict markers
// ours comes first.
func (r *Repo) Merge(ctx context.Context, base, ours, theirs string) (Merged, error) {
	var trees [3]string
	for i, commit := range []string{base, ours, theirs} {
		var err error
		if trees[i], err = r.Tree(ctx, commit); err != nil {
			return Merged{}, err
		}
	}
	switch baseTree, ourTree, theirTree := trees[0], trees[1], trees[2]; {
	case ourTree == baseTree:
		return Merged{Tree: theirTree}, nil
	case theirTree == baseTree, theirTree == ourTree:
		return Merged{Tree: ourTree}, nil
	default:
		return r.mergeTree(ctx, ourTree, theirs, base)
	}
}

// mergeTree merges theirs into tree as if tree had the given parents, which is
// the only way to tell git 2.38 what the merge base is.
func (r *Repo) mergeTree(ctx context.Context, tree, theirs string, parents ...string) (Merged, error) {
	ours, err := r.commitTree(ctx, call{env: anonymous, stdin: "Merge side\n", config: []string{"core.fsync=none"}}, tree, parents...)
	if err != nil {
		return Merged{}, err
	}
	out, err := r.run(ctx, call{
		// A guess at where a renamed folder's new files belong can conflict without naming a file.
		config: []string{"merge.directoryRenames=false"},
		args:   []string{"merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, theirs},
	})
	fields := slices.DeleteFunc(records(out), func(field string) bool { return field == "" })
	// Status 1 is a conflict only if a tree and the paths come with it.
	if err != nil && (!saidNo(err) || len(fields) < 2) {
		return Merged{}, err
	}
	if len(fields) == 0 {
		return Merged{}, errors.New("git merge-tree: no tree came of it")
	}
	if err == nil {
		return Merged{Tree: fields[0]}, nil
	}
	return Merged{Tree: fields[0], Conflicts: fields[1:]}, nil
}

// WithMarkers returns those of paths that hold a conflict marker in commit.
func (r *Repo) WithMarkers(ctx context.Context, commit string, paths []string) ([]string, error) {
	if err := requireIDs(commit); err != nil {
		return nil, err
	}
	var marked []string
	for some := range slices.Chunk(paths, 256) {
		// A row of equals signs alone is a heading in Markdown.
		args := []string{"grep", "-z", "-l", "--text", "--no-color", "-E", "-e", "^(<{7,}|>{7,}) ", commit, "--"}
		out, err := r.git(ctx, append(args, some...)...)
		if err != nil && !saidNo(err) {
			return nil, err
		}
		for _, name := range records(out) {
			marked = append(marked, strings.TrimPrefix(name, commit+":"))
		}
	}
	return marked, nil
}

// HasWord reports whether a text file of commit holds a whole word.
func (r *Repo) HasWord(ctx context.Context, commit, word string) (bool, error) {
	if err := requireIDs(commit); err != nil {
		return false, err
	}
	_, err := r.git(ctx, "grep", "--quiet", "-I", "--word-regexp", "--fixed-strings", "-e", word, commit, "--")
	if saidNo(err) {
		return false, nil
	}
	return err == nil, err
}

package git

import (
	"context"
	"slices"
	"strings"
)

// What it takes to tell the user's own work from what a remote has already.

// Unpublished returns the commits, merges included, that any of tips reaches and none
// of published does, newest first. Published commits that this repository lacks are
// passed over, and so is "".
func (r *Repo) Unpublished(ctx context.Context, tips, published []string) ([]Entry, error) {
	published = slices.DeleteFunc(slices.Clone(published), func(commit string) bool { return commit == "" })
	if err := requireIDs(slices.Concat(tips, published)...); err != nil || len(tips) == 0 {
		return nil, err
	}
	revisions := slices.Clone(tips)
	for _, commit := range published {
		revisions = append(revisions, "^"+commit)
	}
	out, err := r.run(ctx, call{
		args:  []string{"rev-list", "--no-commit-header", "--encoding=UTF-8", "--format=%H %s", "--ignore-missing", "--stdin"},
		env:   []string{"GIT_NO_LAZY_FETCH=1"},
		stdin: join(revisions, "\n"),
	})
	return entriesOf(out), err
}

// Fetched returns where the remotes' branches were when they were last fetched, by
// names such as origin/main.
func (r *Repo) Fetched(ctx context.Context) (map[string]string, error) {
	out, err := r.git(ctx, "for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", "refs/remotes/")
	commits := map[string]string{}
	for _, line := range lines(out) {
		commit, name, _ := strings.Cut(line, " ")
		commits[name] = commit
	}
	return commits, err
}

// Tracked returns the name of the branch that branch pulls from, or "".
func (r *Repo) Tracked(ctx context.Context, branch string) (string, error) {
	config, err := r.settings(ctx)
	return strings.TrimPrefix(config.get("branch."+branch+".merge"), heads), err
}

// Copies returns the paths that differ between from and to, and that have in to the
// content of one of originals in source. An empty file is a copy of nothing.
func (r *Repo) Copies(ctx context.Context, from, to, source string, originals []string) ([]string, error) {
	if len(originals) == 0 {
		return nil, nil
	}
	if err := requireIDs(source); err != nil {
		return nil, err
	}
	out, err := r.git(ctx, "ls-tree", "-r", "-z", "--long", "--full-tree", source)
	if err != nil {
		return nil, err
	}
	contents := map[string]bool{}
	for _, record := range records(out) {
		about, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about) // mode, type, ID, size
		if len(fields) == 4 && fields[3] != "0" && slices.Contains(originals, path) {
			contents[fields[2]] = true
		}
	}
	deltas, err := r.deltas(ctx, from, to)
	return Paths(changesOf(slices.DeleteFunc(deltas, func(d delta) bool { return !contents[d.id] }))), err
}

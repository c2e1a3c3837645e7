package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// dense makes git look at every file in a folder, and write every file of a
// commit, however the user has tuned their own checkout.
var dense = []string{
	"core.sparseCheckout=false",
	"index.sparse=false",
	"core.ignoreStat=false",
	"core.checkStat=default",
	"core.trustctime=true",
}

// Index is a folder together with an index file of its own. Objects, ignore
// rules and filters are those of the user's repository, and a .git in the
// folder plays no part. It is not for concurrent use.
type Index struct {
	repo              *Repo
	gitDir, dir, file string
	config            []string
}

// Index returns the index of dir that is kept in file. It creates neither.
func (r *Repo) Index(dir, file string) *Index {
	return &Index{repo: r, gitDir: r.CommonDir, dir: dir, file: file, config: dense}
}

// tempIndex returns an empty index of the user's checkout, and what removes it.
func (r *Repo) tempIndex() (*Index, func(), error) {
	folder, err := os.MkdirTemp("", "tewake-index-")
	if err != nil {
		return nil, nil, fmt.Errorf("make a temporary index: %w", err)
	}
	x := &Index{repo: r, gitDir: r.gitDir, dir: r.Root, file: filepath.Join(folder, "index")}
	return x, func() { _ = os.RemoveAll(folder) }, nil
}

func (x *Index) run(ctx context.Context, c call) (string, error) {
	if x.dir != x.repo.Root {
		config, err := x.repo.settings(ctx)
		if err != nil {
			return "", err
		}
		c = x.repo.filtersInCheckout(config, c)
	}
	c.config = slices.Concat(x.config, c.config)
	c.env = append(c.env, "GIT_INDEX_FILE="+x.file)
	return x.repo.exec(ctx, x.dir, []string{"--git-dir=" + x.gitDir, "--work-tree=" + x.dir}, c)
}

func (x *Index) git(ctx context.Context, args ...string) (string, error) {
	return x.run(ctx, call{args: args})
}

// Checkout makes the index and the tracked files those of commit. Files that
// are right already are not written.
func (x *Index) Checkout(ctx context.Context, commit string) error {
	if err := requireIDs(commit); err != nil {
		return err
	}
	_, err := x.git(ctx, "read-tree", "-u", "--reset", commit)
	return err
}

// Reset makes the index that of commit, and leaves the files alone.
func (x *Index) Reset(ctx context.Context, commit string) error {
	if err := requireIDs(commit); err != nil {
		return err
	}
	_, err := x.git(ctx, "read-tree", "--reset", commit)
	return err
}

// Clean removes all that is neither tracked nor ignored.
func (x *Index) Clean(ctx context.Context) error {
	for {
		// Removing an untracked .gitignore uncovers what it ignored.
		removed, err := x.git(ctx, "clean", "-ffd")
		if err != nil || !strings.Contains(removed, ".gitignore") {
			return err
		}
	}
}

// Refresh spares later scans from reading the files that were written in the
// same second as the index, whose times prove nothing.
func (x *Index) Refresh(ctx context.Context) error {
	_, err := x.git(ctx, "update-index", "-q", "--refresh")
	return err
}

// Scan is how a folder differs from its index.
type Scan struct {
	Changed   []string // tracked, and modified or deleted
	Untracked []string // files that are not ignored
	Nested    []string // untracked folders with a repository, which git does not enter
}

// Scan compares the folder with the index, and writes nothing.
func (x *Index) Scan(ctx context.Context) (Scan, error) {
	out, err := x.git(ctx, "ls-files", "-z", "-t", "--modified", "--others", "--exclude-standard")
	if err != nil {
		return Scan{}, err
	}
	var scan Scan
	for _, record := range records(out) {
		tag, path, _ := strings.Cut(record, " ")
		if tag != "?" {
			scan.Changed = append(scan.Changed, path)
		} else if folder, ok := strings.CutSuffix(path, "/"); ok {
			scan.Nested = append(scan.Nested, folder)
		} else {
			scan.Untracked = append(scan.Untracked, path)
		}
	}
	return scan, nil
}

// Stage brings the index up to date with the folder, but for the given paths,
// which must not be ignored ones, and returns its tree.
func (x *Index) Stage(ctx context.Context, except []string) (string, error) {
	add := call{args: []string{"add", "--all", "--sparse"}}
	if len(except) > 0 {
		add.args = append(add.args, "--pathspec-from-file=-", "--pathspec-file-nul")
		add.env = []string{"GIT_LITERAL_PATHSPECS=0"}
		add.stdin = ":(exclude,literal)" + strings.Join(except, "\x00:(exclude,literal)")
	}
	if _, err := x.run(ctx, add); err != nil {
		return "", err
	}
	return x.writeTree(ctx)
}

// Paths returns the files in the index, sorted.
func (x *Index) Paths(ctx context.Context) ([]string, error) {
	out, err := x.git(ctx, "ls-files", "-z")
	return records(out), err
}

// Add puts files in the index, even if they are ignored.
func (x *Index) Add(ctx context.Context, files []string) error {
	if len(files) == 0 {
		return nil
	}
	_, err := x.run(ctx, call{args: []string{"update-index", "--add", "--replace", "-z", "--stdin"}, stdin: join(files, "\x00")})
	return err
}

func (x *Index) writeTree(ctx context.Context) (string, error) {
	out, err := x.git(ctx, "write-tree")
	return strings.TrimSpace(out), err
}

// Ignored returns the untracked paths that git ignores. A folder of nothing
// else is one path.
func (x *Index) Ignored(ctx context.Context) ([]string, error) {
	out, err := x.git(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	paths := records(out)
	for i := range paths {
		paths[i] = strings.TrimSuffix(paths[i], "/")
	}
	return paths, err
}

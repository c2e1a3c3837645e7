// Package git runs the git program on the user's repository.
//
// Commits, trees and blobs are named by their full hexadecimal IDs, and paths
// are relative to the project's root, with slashes. Only Apply writes in the
// user's checkout; nothing writes their index, HEAD, stash or configuration.
// New objects and refs are on disk when the call that made them returns.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/sync/singleflight"

	"github.com/tewake/tewake/internal/fault"
)

// The oldest git that can merge without a checkout.
const minMajor, minMinor = 2, 38

// Repo is a repository, seen from one of its checkouts. It is safe for
// concurrent use.
type Repo struct {
	Root      string // the top of the user's checkout, absolute
	CommonDir string // the git directory that all its worktrees share, absolute

	program string
	gitDir  string   // holds Root's HEAD and index
	format  string   // sha1 or sha256
	env     []string // for every command

	config     configCache
	tracked    trackedCache
	refs       sharedRefsCache
	trees      cache[string]      // by commit
	listings   cache[listing]     // by tree
	listing    singleflight.Group // by tree
	blobs      cache[string]      // by blob
	diffs      cache[string]      // by the arguments of diff-tree
	submodules submoduleCache
}

func newRepo(program string) *Repo {
	r := &Repo{program: program}
	r.trees.limit, r.listings.limit, r.blobs.limit, r.diffs.limit = 1<<14, 1<<16, 1<<22, 1<<21
	r.submodules.names, r.submodules.clones = map[string]map[string]string{}, map[string]*Repo{}
	return r
}

// Open finds the repository that dir is in. What the user can put right is a
// *fault.Input. It starts one process and runs nothing that the repository
// configures.
func Open(ctx context.Context, dir string) (*Repo, error) {
	program, err := exec.LookPath("git")
	if err != nil {
		return nil, fault.New("git is not installed, or not on PATH").Remedy("Install git %d.%d or later.", minMajor, minMinor)
	}
	if info, err := os.Stat(dir); dir != "" && (err != nil || !info.IsDir()) {
		return nil, fault.New("%s is not a folder", dir).Remedy("Run tewake in a git repository.")
	}
	r := newRepo(program)
	out, err := r.exec(ctx, dir, nil, call{args: []string{
		"rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir", "--git-dir", "--show-object-format",
	}})
	if err != nil {
		return nil, explainOpen(dir, err)
	}
	found := lines(out)
	if len(found) != 4 {
		// An old git prints the options that it does not know.
		if err := r.RequireVersion(ctx); err != nil {
			return nil, err
		}
		return nil, fault.New("the repository's path has a line break in it").Remedy("Rename the folder.")
	}
	r.Root, r.CommonDir, r.gitDir, r.format = found[0], found[1], found[2], found[3]
	return r, nil
}

func explainOpen(dir string, err error) error {
	failure, ok := errors.AsType[*exitError](err)
	if !ok {
		return err
	}
	if dir == "" || dir == "." {
		dir = "this folder"
	}
	switch said := failure.stderr; {
	case strings.Contains(said, "dubious ownership"), strings.Contains(said, "unsafe repository"):
		return fault.New("git does not trust the repository at %s: it belongs to another user", dir).
			Remedy("If you trust it, run `git config --global --add safe.directory PATH` with the path of its top folder.")
	case strings.Contains(said, "must be run in a work tree"), strings.Contains(said, "bare repository"):
		return fault.New("%s is a bare repository or a git directory, and has no checkout", dir).
			Remedy("Run tewake in a checkout; `git clone` or `git worktree add` makes one.")
	case strings.Contains(said, "not a git repository"):
		return fault.New("%s is not in a git repository", dir).Remedy("Go to your project, or run `git init` to start one.")
	default:
		return fault.New("git cannot read the repository: %s", said).Remedy("Mend it until `git status` works there.")
	}
}

// RequireVersion returns a *fault.Input if git is too old to merge.
func (r *Repo) RequireVersion(ctx context.Context) error {
	_, err := r.Version(ctx)
	return err
}

// Version is RequireVersion, and also returns what git calls itself.
func (r *Repo) Version(ctx context.Context) (string, error) {
	out, err := r.exec(ctx, "", nil, call{args: []string{"version"}})
	if err != nil {
		return "", err
	}
	out = strings.TrimSpace(out)
	var major, minor int
	if _, err := fmt.Sscanf(out, "git version %d.%d", &major, &minor); err != nil {
		return out, fmt.Errorf("read git's version from %q: %w", out, err)
	}
	if major < minMajor || major == minMajor && minor < minMinor {
		return out, fault.New("%s is too old", out).Remedy("Install git %d.%d or later.", minMajor, minMinor)
	}
	return out, nil
}

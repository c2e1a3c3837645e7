package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
)

// Submodule is a commit of another repository, recorded in a tree.
type Submodule struct {
	Path   string
	Commit string
	// Repo is the user's own clone of it, which is only to be read. It is nil
	// if they have not initialised the submodule, or their clone lacks Commit.
	Repo *Repo
}

// offline keeps a partial clone from fetching what it lacks.
var offline = []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none"}

type submoduleCache struct {
	under string // in the clone of a submodule, the user's checkout of it

	sync.Mutex
	names  map[string]map[string]string // by the blob of .gitmodules, then by path
	clones map[string]*Repo             // by git directory
}

// Submodules returns those of commit, without the ones nested in them. Asking
// again costs no process, if the user has them all.
func (r *Repo) Submodules(ctx context.Context, commit string) ([]Submodule, error) {
	entries, err := r.list(ctx, commit)
	if err != nil {
		return nil, err
	}
	var all []Submodule
	for _, e := range entries {
		if e.mode != modeSubmodule {
			continue
		}
		clone, err := r.cloneWith(ctx, entries, e)
		if err != nil {
			return nil, fmt.Errorf("find submodule %s: %w", e.path, err)
		}
		all = append(all, Submodule{Path: e.path, Commit: e.id, Repo: clone})
	}
	return all, nil
}

// AbsentSubmodules returns the paths of commit's submodules, at any depth, for
// which the user has no clone with the recorded commit.
func (r *Repo) AbsentSubmodules(ctx context.Context, commit string) (absent []string, err error) {
	all, err := r.Submodules(ctx, commit)
	if err != nil {
		return nil, err
	}
	for _, s := range all {
		if s.Repo == nil {
			absent = append(absent, s.Path)
			continue
		}
		nested, err := s.Repo.AbsentSubmodules(ctx, s.Commit)
		if err != nil {
			return nil, err
		}
		for _, name := range nested {
			absent = append(absent, path.Join(s.Path, name))
		}
	}
	return absent, nil
}

// cloneWith returns the user's clone that has the commit of link, or nil.
func (r *Repo) cloneWith(ctx context.Context, tree listing, link entry) (*Repo, error) {
	config, err := r.settings(ctx)
	if err != nil {
		return nil, err
	}
	names, err := r.submoduleNames(ctx, tree)
	if err != nil {
		return nil, err
	}
	name, checkout := names[link.path], filepath.Join(cmp.Or(r.submodules.under, r.Root), link.path)
	// A clone that was made before `git submodule add` keeps its own git directory.
	gitDirs := []string{filepath.Join(checkout, ".git")}
	_, unpopulated := os.Lstat(gitDirs[0])
	// `git submodule deinit` leaves the git directory behind. The name comes
	// from a commit, so it may try to lead elsewhere.
	if filepath.IsLocal(name) && (unpopulated == nil || config.get("submodule."+name+".url") != "") {
		gitDirs = append(gitDirs, filepath.Join(r.gitDir, "modules", name), filepath.Join(r.CommonDir, "modules", name))
	}
	for _, gitDir := range gitDirs {
		if !isFolder(filepath.Join(gitDir, "objects")) {
			continue
		}
		clone := r.clone(gitDir, checkout)
		if _, err := clone.Tree(ctx, link.id); err == nil {
			return clone, nil
		}
	}
	return nil, ctx.Err()
}

// submoduleNames returns the names that the tree's .gitmodules gives to paths:
// none if it is missing or malformed, which a task may be there to mend.
func (r *Repo) submoduleNames(ctx context.Context, tree listing) (map[string]string, error) {
	i, ok := tree.search(".gitmodules")
	if !ok {
		return nil, nil
	}
	blob := tree[i].id
	r.submodules.Lock()
	defer r.submodules.Unlock()
	if names, ok := r.submodules.names[blob]; ok {
		return names, nil
	}
	out, err := r.git(ctx, "config", "-z", "--no-includes", "--blob", blob, "--get-regexp", `^submodule\..*\.path$`)
	if err != nil {
		return nil, ctx.Err()
	}
	names := map[string]string{}
	for _, record := range records(out) {
		key, folder, _ := strings.Cut(record, "\n")
		names[folder] = strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
	}
	r.submodules.names[blob] = names
	return names, nil
}

// clone returns the repository in gitDir: the same value each time.
func (r *Repo) clone(gitDir, checkout string) *Repo {
	r.submodules.Lock()
	defer r.submodules.Unlock()
	if r.submodules.clones[gitDir] == nil {
		clone := newRepo(r.program)
		// Git starts in Root, and the checkout goes when the user leaves a branch.
		clone.Root, clone.CommonDir, clone.gitDir = gitDir, gitDir, gitDir
		clone.format, clone.env, clone.submodules.under = r.format, offline, checkout
		r.submodules.clones[gitDir] = clone
	}
	return r.submodules.clones[gitDir]
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

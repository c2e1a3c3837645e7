package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/sandbox"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
)

// A project may depend on one beside it, as with Go's `replace kit => ../kit`. Each
// workspace gets a copy of that at the same place. It is never a link, through
// which an agent's edits would reach the user's files.

// The most that is copied of one sibling.
const (
	maxSiblingFiles = 100_000
	maxSiblingBytes = 2 << 30
)

// ownNames are the entries that a workspace keeps beside its Dir.
var ownNames = []string{
	"work", "inputs", "scratch", "scratch-hooks", "private", "submodules", "index", "index.lock",
	"held", "left", "copied", "included", "started", "setup", "kept", "hooks", "filled", "siblings", "temp",
}

// Sibling is a project or a package outside the repository that it depends on.
type Sibling struct {
	Path     string // from the project's root, such as ../kit
	Manifest string // the file that names it
	// Obstacle says why workspaces have no copy, or is empty if they have.
	Obstacle string

	source string                 // where it really is
	files  map[string]fs.FileInfo // what is copied, by path from source
}

// Siblings returns those that the manifests of commit name. It reads the manifests
// as the user's checkout has them, so that no agent can have a folder copied by
// naming it.
func Siblings(ctx context.Context, repo *git.Repo, commit string) ([]Sibling, error) {
	manifests, err := manifestsOf(ctx, repo, commit)
	if err != nil {
		return nil, err
	}
	return siblingsNamedBy(repo.Root, manifests), nil
}

func manifestsOf(ctx context.Context, repo *git.Repo, commit string) ([]string, error) {
	layout, err := repo.Layout(ctx, commit)
	// A go.work is often untracked, and brought by Copy.
	return text.Union(layout.Files(toolchain.IsManifest), []string{"go.work"}), err
}

// findSiblings is Siblings. It looks for manifests once a lease: one that a later
// commit adds is not in the user's checkout.
func (w *Workspace) findSiblings(ctx context.Context, commit string) ([]Sibling, error) {
	if w.manifests == nil {
		manifests, err := manifestsOf(ctx, w.repo, commit)
		if err != nil {
			return nil, err
		}
		w.manifests = manifests
	}
	return siblingsNamedBy(w.repo.Root, w.manifests), nil
}

func siblingsNamedBy(root string, manifests []string) []Sibling {
	var siblings []Sibling
	for i := 0; i < len(manifests); i++ {
		content, _ := os.ReadFile(filepath.Join(root, manifests[i])) // the checkout may not have it
		for _, target := range toolchain.OutsidePaths(manifests[i], content) {
			name, ok := siblingAround(root, target)
			if !ok {
				continue
			}
			known := slices.IndexFunc(siblings, func(s Sibling) bool { return strings.HasPrefix(name+"/", s.Path+"/") })
			if known < 0 {
				known = len(siblings)
				siblings = append(siblings, examineSibling(root, name, manifests[i]))
			}
			if siblings[known].Obstacle == "" { // it may have siblings of its own
				manifests = text.Union(manifests, manifestsIn(root, target), manifestsIn(root, name))
			}
		}
	}
	return siblings
}

// siblingAround returns what must be copied for target, if that is a project or a
// package. A project may be part of a larger one, as a crate is of a Cargo workspace.
func siblingAround(root, target string) (name string, ok bool) {
	if len(manifestsIn(root, target)) == 0 {
		info, err := os.Stat(filepath.Join(root, target))
		return target, err == nil && info.Mode().IsRegular() && toolchain.IsPackageArchive(target)
	}
	name = target
	for outer := path.Dir(target); path.Base(outer) != ".." && outer != "."; outer = path.Dir(outer) {
		if len(manifestsIn(root, outer)) > 0 {
			name = outer
		}
	}
	return name, true
}

func manifestsIn(root, folder string) []string {
	entries, _ := os.ReadDir(filepath.Join(root, folder)) // it may be no folder
	var manifests []string
	for _, entry := range entries {
		if toolchain.IsManifest(entry.Name()) {
			manifests = append(manifests, folder+"/"+entry.Name())
		}
	}
	return manifests
}

func examineSibling(root, name, manifest string) Sibling {
	s := Sibling{Path: name, Manifest: manifest, source: sandbox.Resolve(filepath.Join(root, name))}
	top, _, _ := strings.Cut(strings.TrimPrefix(name, "../"), "/")
	cache, _ := Cache() // without one there is no workspace either
	switch {
	case top == "..":
		s.Obstacle = "it is more than one folder up"
	case slices.Contains(ownNames, strings.ToLower(top)) || strings.HasPrefix(top, "."):
		s.Obstacle = "a workspace cannot have a folder of that name beside it"
	case sandbox.Contains(root, s.source) || sandbox.Contains(s.source, root) || sandbox.Contains(s.source, cache):
		s.Obstacle = "it leads back to your checkout or to the workspaces"
	default:
		files, complete := listSibling(s.source)
		if complete {
			s.files = files
		} else {
			s.Obstacle = fmt.Sprintf("it has more than %d files or %d GiB", maxSiblingFiles, maxSiblingBytes>>30)
		}
	}
	return s
}

// listSibling returns the files and links at source, and reports whether that is
// all of them. It leaves out history, credentials, caches, and links that lead out.
func listSibling(source string) (files map[string]fs.FileInfo, complete bool) {
	files = map[string]fs.FileInfo{}
	var size int64
	err := filepath.WalkDir(source, func(full string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // what the user cannot read, their checks do not need
		}
		if entry.IsDir() {
			if entry.Name() == ".git" || isCache(full) {
				return fs.SkipDir
			}
			return nil
		}
		name := path.Clean("." + full[len(source):])
		info, err := entry.Info()
		if err != nil || entry.Name() == ".git" || toolchain.NamedPrivate(name) || !info.Mode().IsRegular() && !staysNear(full, name) {
			return nil
		}
		files[name] = info
		size += info.Size()
		if len(files) > maxSiblingFiles || size > maxSiblingBytes {
			return fs.ErrInvalid
		}
		return nil
	})
	return files, err == nil
}

func isCache(folder string) bool {
	return exists(filepath.Join(folder, "CACHEDIR.TAG")) || exists(filepath.Join(folder, "pyvenv.cfg"))
}

// staysNear reports whether full, which is name within a sibling, is a link to
// something in that sibling or beside it. Its copy then leads to a copy, or nowhere.
func staysNear(full, name string) bool {
	target, err := os.Readlink(full)
	return err == nil && !filepath.IsAbs(target) && filepath.IsLocal(filepath.Join("sibling", filepath.Dir(name), target))
}

// SiblingDigest returns a digest that changes when a file of the siblings does:
// "" if there is none.
func SiblingDigest(ctx context.Context, repo *git.Repo, commit string) (string, error) {
	siblings, err := Siblings(ctx, repo, commit)
	if err != nil || len(siblings) == 0 {
		return "", err
	}
	var parts []string
	for _, s := range siblings {
		for _, name := range slices.Sorted(maps.Keys(s.files)) {
			info := s.files[name]
			parts = append(parts, fmt.Sprint(path.Join(s.Path, name), info.Mode(), info.Size(), info.ModTime().UnixNano()))
		}
	}
	return text.Digest(parts...), nil
}

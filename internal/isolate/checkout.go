package isolate

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/git"
)

// A checkout is the user's own files of a repository.
type checkout struct {
	root string
	// roots holds root and the repository's other worktrees, the longest first.
	// Their symbolic links are resolved.
	roots []string
	head  git.Layout
	// holdsHome says that the user's home folder is part of the checkout.
	holdsHome bool

	references map[string][]reference // by the value of a variable
	linked     map[string]string      // see findLinkedPrograms
}

func newCheckout(ctx context.Context, repo *git.Repo, environ variables) (*checkout, error) {
	c := &checkout{root: resolve(repo.Root), roots: worktrees(repo), references: map[string][]reference{}}
	head, err := repo.Head(ctx)
	if err == nil && head != "" {
		c.head, err = repo.Layout(ctx, head)
	}
	if err != nil {
		return nil, err
	}
	_, c.holdsHome = c.locate(environ.get("HOME"))
	c.linked = c.findLinkedPrograms(environ.list("PATH"))
	return c, nil
}

// worktrees returns every checkout of repo. A tool that was installed from one of
// them is often used in another.
func worktrees(repo *git.Repo) []string {
	roots := []string{resolve(repo.Root)}
	if filepath.Base(repo.CommonDir) == ".git" {
		roots = append(roots, resolve(filepath.Dir(repo.CommonDir)))
	}
	linked, _ := os.ReadDir(filepath.Join(repo.CommonDir, "worktrees")) // most repositories have none
	for _, entry := range linked {
		dir := filepath.Join(repo.CommonDir, "worktrees", entry.Name())
		content, err := os.ReadFile(filepath.Join(dir, "gitdir"))
		if err != nil {
			continue
		}
		dotGit := strings.TrimSuffix(string(content), "\n")
		if !filepath.IsAbs(dotGit) {
			dotGit = filepath.Join(dir, dotGit)
		}
		roots = append(roots, resolve(filepath.Dir(dotGit)))
	}
	slices.SortFunc(roots, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), strings.Compare(a, b)) })
	return slices.Compact(roots)
}

// A place is a path in one of the user's checkouts.
type place struct {
	root string
	name string // relative to root; "." is root itself
}

// locate returns the place that an absolute path leads to, if it enters a checkout.
// Symbolic links are followed only on the way in. The path need not exist.
func (c *checkout) locate(absolute string) (place, bool) {
	if !filepath.IsAbs(absolute) {
		return place{}, false
	}
	reached := "/"
	entered := false
	for element := range strings.SplitSeq(filepath.Clean(absolute), "/") {
		reached = filepath.Join(reached, element)
		if entered {
			continue
		}
		info, err := os.Lstat(reached)
		if err != nil {
			return place{}, false
		}
		if info.Mode()&os.ModeSymlink != 0 {
			reached = resolve(reached)
		}
		entered = slices.ContainsFunc(c.roots, func(root string) bool { return within(reached, root) })
	}
	for _, root := range c.roots {
		if within(reached, root) {
			return place{root, cmp.Or(strings.TrimPrefix(reached[len(root):], "/"), ".")}, true
		}
	}
	return place{}, false
}

// isInstalled reports whether p is something that the user installed, and so is
// neither the project's source nor made from it. That is an untracked path which is
// hidden, as .venv and .tools are, or which lies in an installation of a program.
func (c *checkout) isInstalled(p place) bool {
	name := ""
	for element := range strings.SplitSeq(p.name, "/") {
		parentIsTracked := name == "" || c.head.Has(name)
		if slices.Contains(c.head.Submodules, name) {
			return false
		}
		name = path.Join(name, element)
		if name == "." || c.head.Has(name) {
			continue
		}
		if c.holdsHome || parentIsTracked && strings.HasPrefix(element, ".") || isInstallation(filepath.Join(p.root, name)) {
			return true
		}
	}
	return false
}

// isInstallation reports whether dir is a Python environment, another repository,
// or an unpacked release of a toolchain, which unlike a build comes with a licence.
func isInstallation(dir string) bool {
	if isPythonEnvironment(dir) || exists(dir, ".git") {
		return true
	}
	return exists(dir, "bin") && (exists(dir, "LICENSE") || exists(dir, "legal"))
}

func isPythonEnvironment(dir string) bool {
	return exists(dir, "pyvenv.cfg") || exists(dir, "conda-meta")
}

// resolve follows the symbolic links in path, if it exists.
func resolve(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	return resolved
}

// within reports whether path is dir or lies in it.
func within(path, dir string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}

package git

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A symbolic link leads out if it is absolute, climbs above the top folder, enters a
// .git or never ends, by itself or through other links. Whoever checks such a link out
// would read and write files that are not the project's.

// links is the symbolic links of a tree.
type links struct {
	targets map[string]string // by path
	// folded maps each path in lower case to the path, since some disks ignore case.
	folded map[string]string
}

func (r *Repo) linksOf(ctx context.Context, commit string) (links, error) {
	found := links{targets: map[string]string{}, folded: map[string]string{}}
	entries, err := r.list(ctx, commit)
	var paths, blobs []string
	for _, e := range entries {
		if e.mode == modeSymlink {
			paths, blobs = append(paths, e.path), append(blobs, e.id)
		}
	}
	if err != nil || len(paths) == 0 {
		return found, err
	}
	out, err := r.run(ctx, call{args: []string{"cat-file", "--batch=%(objectsize)"}, stdin: join(blobs, "\n")})
	if err != nil {
		return found, err
	}
	for _, link := range paths {
		header, rest, _ := strings.Cut(out, "\n")
		size, err := strconv.Atoi(header)
		if err != nil || size >= len(rest) {
			return found, fmt.Errorf("read the link %s: git cat-file said %q", link, header)
		}
		found.targets[link], found.folded[strings.ToLower(link)] = rest[:size], link
		out = rest[size+len("\n"):]
	}
	return found, nil
}

// follow resolves a link as the system does, and returns the paths that it came by. A
// name that the tree lacks counts as a folder, which it may be in a checkout.
func (l links) follow(start string) (leadsOut bool, visited []string) {
	at, rest := path.Dir(start), []string{path.Base(start)}
	for followed := 0; len(rest) > 0; {
		name := rest[0]
		rest = rest[1:]
		if name == ".." && at == "." || strings.EqualFold(name, ".git") {
			return true, visited
		}
		at = path.Join(at, name)
		if l.targets[at] == "" {
			at = cmp.Or(l.folded[strings.ToLower(at)], at)
		}
		visited = append(visited, at)
		target := l.targets[at]
		if target == "" {
			continue
		}
		followed++
		if path.IsAbs(target) || followed > maxLinks {
			return true, visited
		}
		at, rest = path.Dir(at), append(strings.Split(target, "/"), rest...)
	}
	return false, visited
}

// hasLinkOut reports whether there is just that link, and it leads out.
func (l links) hasLinkOut(link, target string) bool {
	if l.targets[link] != target {
		return false
	}
	leadsOut, _ := l.follow(link)
	return leadsOut
}

// ChangesLinks reports whether a symbolic link differs between two commits or trees. If
// none does, the same links lead out of both.
func (r *Repo) ChangesLinks(ctx context.Context, from, to string) (bool, error) {
	deltas, err := r.deltas(ctx, from, to)
	return slices.ContainsFunc(deltas, func(d delta) bool { return d.mode == modeSymlink || d.oldMode == modeSymlink }), err
}

// NewLinksOut returns, sorted, the paths whose change since base makes a link of commit
// lead out. That is the link itself, or else a link on its way. A link that led out of base
// or one of others just as it is does not count.
func (r *Repo) NewLinksOut(ctx context.Context, base, commit string, others ...string) ([]string, error) {
	if changed, err := r.ChangesLinks(ctx, base, commit); err != nil || !changed {
		return nil, err
	}
	var trees []links
	for _, id := range append([]string{commit, base}, others...) {
		found, err := r.linksOf(ctx, id)
		if err != nil {
			return nil, err
		}
		trees = append(trees, found)
	}
	now, before, accepted := trees[0], trees[1], trees[1:]

	var blamed []string
	for link, target := range now.targets {
		leadsOut, visited := now.follow(link)
		if !leadsOut || slices.ContainsFunc(accepted, func(earlier links) bool { return earlier.hasLinkOut(link, target) }) {
			continue
		}
		firstChanged := slices.IndexFunc(visited, func(name string) bool { return now.targets[name] != before.targets[name] })
		if firstChanged >= 0 {
			blamed = append(blamed, visited[firstChanged])
		}
	}
	slices.Sort(blamed)
	return slices.Compact(blamed), nil
}

// WithoutLinksOut returns commit, or a descendant of it, with what NewLinksOut finds
// put back as it is in base. It returns those paths too. The result is not pinned.
func (r *Repo) WithoutLinksOut(ctx context.Context, base, commit string, others ...string) (string, []string, error) {
	var putBack []string
	// Putting one link back can turn another outward. Each round leaves fewer changed.
	for {
		paths, err := r.NewLinksOut(ctx, base, commit, others...)
		if err != nil || len(paths) == 0 {
			return commit, putBack, err
		}
		putBack = append(putBack, paths...)
		commit, err = r.Restore(ctx, commit, base, paths)
		if err != nil {
			return "", nil, err
		}
	}
}

package toolchain

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// A check is left out only for a change to nothing but the source of projects
// that cannot bear on it. Any other file, such as a schema, may be read by
// anyone, wherever it lies.

// sources returns, for each of s.files, the project whose source it is, or nil.
func (s *survey) sources() []*project {
	owners := make([]*project, len(s.files))
	if len(s.projects) < 2 {
		return owners
	}
	// A member's scripts are not read, and may build whatever lies in its folder.
	homes, packages := map[string][]*project{}, map[string]bool{}
	for _, p := range s.projects {
		for _, dir := range p.folders() {
			homes[dir] = append(homes[dir], p)
			packages[dir] = packages[dir] || p.ecosystem == node && dir != p.dir
		}
	}
	for i, file := range s.files {
		owners[i] = sourceOf(file, homes, packages)
	}
	return owners
}

func sourceOf(file string, homes map[string][]*project, packages map[string]bool) *project {
	base, ext := path.Base(file), path.Ext(file)
	for dir := file; dir != "."; {
		dir = parent(dir)
		for _, p := range homes[dir] {
			goTestData := p.ecosystem == golang && len(homes[dir]) == 1 && strings.Contains("/"+file, "/testdata/")
			isSource := slices.Contains(p.ecosystem.sources, ext) || slices.Contains(p.ecosystem.sources, base)
			if (isSource || goTestData) && (p.ecosystem == node || !packages[dir]) {
				return p
			}
		}
		if packages[dir] {
			break
		}
	}
	return nil
}

func (p *project) folders() []string { return append([]string{p.dir}, p.members...) }

// paths returns patterns for the files that may bear on the checks of p, or nil
// if all may.
func (s *survey) paths(p *project, sources []*project) []string {
	reached := s.reach(p)
	// Go, Rust and Python embed and package files of any kind from their folders.
	var embedding []string
	for q := range reached {
		if q.ecosystem != node {
			embedding = append(embedding, q.dir)
		}
	}
	left := make([]bool, len(s.files))
	for i, q := range sources {
		left[i] = q != nil && !reached[q] &&
			(q.ecosystem != node || !slices.ContainsFunc(embedding, func(dir string) bool { return within(s.files[i], dir) }))
	}
	if !slices.Contains(left, true) {
		return nil
	}
	return cover(s.files, left)
}

// reach returns p and the projects that it may use, directly or not.
func (s *survey) reach(p *project) map[*project]bool {
	reached := map[*project]bool{p: true}
	for queue := []*project{p}; len(queue) > 0; queue = queue[1:] {
		for _, q := range s.projects {
			if !reached[q] && s.mayUse(queue[0], q) {
				reached[q], queue = true, append(queue, q)
			}
		}
	}
	return reached
}

func (s *survey) mayUse(p, q *project) bool {
	if p.ecosystem != q.ecosystem {
		return slices.ContainsFunc(p.calls, func(word string) bool {
			return slices.Contains(q.ecosystem.callers, word) || isOpaque(word)
		})
	}
	// What is used and is no project was not read, so it may lead anywhere.
	return !p.sealed || slices.ContainsFunc(p.uses, func(dir string) bool {
		return dir == q.dir || !slices.ContainsFunc(s.projects, func(r *project) bool { return r.ecosystem == p.ecosystem && r.dir == dir })
	})
}

// isOpaque reports whether a word of a script starts something that may build
// anything.
func isOpaque(word string) bool {
	return strings.HasSuffix(word, ".sh") || strings.HasPrefix(word, "../") ||
		slices.Contains([]string{"..", "make", "just", "task", "docker", "docker-compose", "bazel", "nx", "playwright", "cypress"}, word)
}

// cover returns few patterns that match all files but those that are left. It is
// quick when the files of a folder follow each other.
func cover(files []string, left []bool) []string {
	mixed, leftExts := map[string]bool{}, map[string]bool{}
	var lastDir, lastExt string
	for i, file := range files {
		dir, ext := parent(file), path.Ext(file)
		if !left[i] || dir == lastDir && ext == lastExt {
			continue
		}
		lastDir, lastExt, leftExts[ext] = dir, ext, true
		for ; !mixed[dir]; dir = parent(dir) {
			mixed[dir] = true
			leftExts[path.Ext(dir)] = true // a pattern also names what a folder holds
		}
	}
	patterns := map[string]bool{}
	covered := ""
	for i, file := range files {
		if left[i] || within(file, covered) {
			continue
		}
		covered = file
		for dir := parent(file); !mixed[dir]; dir = parent(dir) {
			covered = dir
		}
		if ext := path.Ext(file); covered == file && ext != "" && !leftExts[ext] && plainName().MatchString(ext[1:]) {
			patterns["**/*"+ext] = true
		} else {
			patterns[covered] = true
		}
	}
	return slices.Sorted(maps.Keys(patterns))
}

// parent is path.Dir for a path that is clean already, at a fraction of the cost.
func parent(name string) string {
	if i := strings.LastIndexByte(name, '/'); i >= 0 {
		return name[:i]
	}
	return "."
}

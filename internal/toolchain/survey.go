package toolchain

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/check"
)

// A project is a manifest that gives checks, with those that it owns.
type project struct {
	folder
	recipe
	ecosystem *ecosystem
}

func (p *project) tested() bool { return p.test.Run != "" }

// checkDir returns the project's folder as a check.Spec gives it.
func (p *project) checkDir() string {
	if p.dir == "." {
		return ""
	}
	return p.dir
}

// survey returns the projects of one commit, grouped by folder, the shallowest first.
func survey(files fs.FS) [][]*project {
	var all []*project
	rows := rowsByFolder(files)
	for _, dir := range shallowestFirst(slices.Collect(maps.Keys(rows))) {
		f := folder{files, dir}
		var neighbours []*project
		for _, e := range ecosystems {
			if slices.Contains(rows[dir], e) && !isOwned(f, e, all) {
				neighbours = append(neighbours, &project{folder: f, recipe: e.detect(f), ecosystem: e})
			}
		}
		choose(neighbours)
		all = append(all, neighbours...)
	}
	failUnknownTests(all)

	var groups [][]*project
	for _, p := range all {
		last := len(groups) - 1
		switch {
		case p.idle && p.dir != ".":
		case p.ecosystem.runsTasks && !p.tested():
		case last >= 0 && groups[last][0].dir == p.dir:
			groups[last] = append(groups[last], p)
		default:
			groups = append(groups, []*project{p})
		}
	}
	return groups
}

// isOwned reports whether the checks of one of projects stand for those of e in f.
func isOwned(f folder, e *ecosystem, projects []*project) bool {
	return slices.ContainsFunc(projects, func(p *project) bool {
		checked := !p.idle || p.dir == "."
		return checked && p.ecosystem == e && p.owns != nil && p.owns(f)
	})
}

// rowsByFolder returns the toolchains of each folder that may hold a project.
func rowsByFolder(files fs.FS) map[string][]*ecosystem {
	byManifest := map[string]*ecosystem{}
	for _, e := range ecosystems {
		for _, manifest := range e.manifests {
			byManifest[manifest] = e
		}
	}
	rows := map[string][]*ecosystem{}
	for file := range (folder{files: files, dir: "."}).ownFiles() {
		e := cmp.Or(byManifest[path.Base(file)], byManifest["*"+path.Ext(file)])
		if e != nil {
			dir := path.Dir(file)
			rows[dir] = append(rows[dir], e)
		}
	}
	return rows
}

func shallowestFirst(dirs []string) []string {
	depth := func(dir string) int {
		if dir == "." {
			return -1
		}
		return strings.Count(dir, "/")
	}
	slices.SortFunc(dirs, func(a, b string) int {
		return cmp.Or(cmp.Compare(depth(a), depth(b)), strings.Compare(a, b))
	})
	return dirs
}

// unknownTests is the check of a project that has tests but no known command.
var unknownTests = check.Spec{
	Run:    `echo 'tewake: this folder has tests, but no known command runs them. Name one under "checks" in tewake.yaml.' >&2; exit 1`,
	Runner: runnerUnknown,
}

// failUnknownTests gives a failing check to each project with tests that nothing
// runs, so that the other projects' checks cannot pass for the whole repository.
// If no project has a test command, it adds none, and the user is asked for one.
func failUnknownTests(projects []*project) {
	tested := slices.DeleteFunc(slices.Clone(projects), func(p *project) bool { return !p.tested() })
	if len(tested) == 0 {
		return
	}
	for _, p := range projects {
		covered := slices.ContainsFunc(tested, func(q *project) bool {
			return within(p.dir, q.dir) && (q.ecosystem == p.ecosystem || q.test.Runner == runnerTasks)
		})
		if !covered && p.hasOwnTests(projects) {
			p.test = unknownTests
			p.idle = false
		}
	}
}

// hasOwnTests reports whether p's folder holds test files of its toolchain that
// lie in no deeper project.
func (p *project) hasOwnTests(projects []*project) bool {
	if len(p.ecosystem.testFiles) == 0 {
		return false
	}
	for file := range p.ownFiles() {
		holdsFile := func(q *project) bool { return q.dir != p.dir && within(q.dir, p.dir) && within(file, q.dir) }
		if named(file, p.ecosystem.testFiles...) && !slices.ContainsFunc(projects, holdsFile) {
			return true
		}
	}
	return false
}

var asides = strings.Fields(`node_modules bower_components vendor vendored third_party third-party thirdparty 3rdparty
	testdata test-data test_data fixture fixtures test-fixtures example examples sample samples demos template templates
	dist venv site-packages`)

// isAside reports whether dir holds material rather than the repository's own
// projects.
func isAside(dir string) bool {
	if dir == "." {
		return false
	}
	names := strings.Split(strings.ToLower(dir), "/")
	for i, name := range names {
		// tests/e2e may be a project; tests/cases/broken is what a test works on.
		deepInTests := (name == "test" || name == "tests") && i+2 < len(names)
		if deepInTests || name[0] == '.' || name[0] == '_' || strings.Contains(name, "{{") || slices.Contains(asides, name) {
			return true
		}
	}
	return false
}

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

// maxProjects bounds the manifests that are looked into, since each read starts
// a process and each project may add an install to every workspace. Members of
// a workspace are not read and do not count.
const maxProjects = 24

// An ecosystem is a language with its tools.
type ecosystem struct {
	name      string
	manifests []string
	detect    func(folder) recipe
	// sources holds the extensions and names of files that only its own tools
	// make sense of.
	sources []string
	// callers holds the words by which another ecosystem's project runs its code.
	callers []string
}

var (
	node = &ecosystem{
		"node", []string{"package.json", pnpmWorkspace}, detectNode,
		strings.Fields(`.js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro .css .scss
			package.json package-lock.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb tsconfig.json`),
		nil,
	}
	// Rust has no sources of its own: other languages load it as an extension.
	rust   = &ecosystem{"rust", []string{"Cargo.toml"}, detectRust, nil, nil}
	python = &ecosystem{
		"python", []string{"pyproject.toml"}, detectPython,
		strings.Fields(".py .pyi pyproject.toml uv.lock poetry.lock"), strings.Fields("python python3 pytest uv poetry"),
	}
	golang = &ecosystem{
		"go", []string{"go.work", "go.mod"}, detectGo,
		strings.Fields(".go go.mod go.sum go.work go.work.sum"), strings.Fields("go tinygo golangci-lint"),
	}

	ecosystems = []*ecosystem{node, rust, python, golang}
)

// A recipe is how one project is set up and checked. Its checks have no names
// yet, and a part that the project lacks is zero.
type recipe struct {
	setup      string
	test, lint check.Spec
	// memberTests runs the tests of a workspace's members, if test does not.
	memberTests check.Spec
	// format holds the project's formatters. Their Dir is filled in later.
	format []check.Formatter
	// needs names the programs that must be on PATH for the set-up and the checks.
	needs []string
	// idle says that the manifest asks for no check, whatever is installed.
	idle bool
	// owns reports whether these checks stand for those of another manifest of
	// the ecosystem. If nil, they stand for none.
	owns func(folder) bool
	// uses holds the folders of the ecosystem's other projects that this one
	// builds on. It counts only if sealed says that there can be no others.
	uses   []string
	sealed bool
	// calls holds the words of the scripts that the checks run.
	calls []string
}

// A project is a manifest that gives checks, with those that it owns.
type project struct {
	folder
	recipe
	ecosystem *ecosystem
	members   []string
}

// A survey is the projects of one commit.
type survey struct {
	files      []string
	projects   []*project // the shallowest first, and those of one folder together
	incomplete bool       // there are more than maxProjects
}

func newSurvey(files fs.FS, installed func(string) bool) *survey {
	s := &survey{}
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error { // what cannot be listed has no checks
		if err == nil && !entry.IsDir() {
			s.files = append(s.files, name)
		}
		return nil
	})
	seen := 0
	for _, dir := range s.manifestFolders() {
		f := folder{files, dir, installed}
		for _, e := range ecosystems {
			if !slices.ContainsFunc(e.manifests, f.has) || s.adopt(e, f) {
				continue
			}
			if seen++; seen > maxProjects {
				s.incomplete = true
			} else if r := e.detect(f); dir == "." || !r.idle {
				s.projects = append(s.projects, &project{folder: f, recipe: r, ecosystem: e})
			}
		}
	}
	return s
}

// adopt makes f a member of the project that owns it, if there is one.
func (s *survey) adopt(e *ecosystem, f folder) bool {
	for _, p := range slices.Backward(s.projects) {
		if p.ecosystem == e && p.owns != nil && p.owns(f) {
			p.members = append(p.members, f.dir)
			return true
		}
	}
	return false
}

// manifestFolders returns the folders that may hold a project, the shallowest first.
func (s *survey) manifestFolders() []string {
	depths := map[string]int{}
	for _, file := range s.files {
		base := path.Base(file)
		if slices.ContainsFunc(ecosystems, func(e *ecosystem) bool { return slices.Contains(e.manifests, base) }) && !isAside(path.Dir(file)) {
			depths[path.Dir(file)] = strings.Count(file, "/")
		}
	}
	return slices.SortedFunc(maps.Keys(depths), func(a, b string) int {
		return cmp.Or(cmp.Compare(depths[a], depths[b]), strings.Compare(a, b))
	})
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

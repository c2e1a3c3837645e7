// Package toolchain knows the conventions of languages and their tools: how a
// project is checked, what a check's output means, and which changes weaken a
// check. It runs nothing.
package toolchain

import (
	"io/fs"
	"slices"

	"github.com/tewake/tewake/internal/check"
)

// The values of check.Spec.Runner. They are stored in journals.
const (
	runnerGo       = "go"
	runnerGolangci = "golangci-lint"
	runnerCargo    = "cargo"
	runnerClippy   = "clippy"
	runnerPytest   = "pytest"
	runnerRuff     = "ruff"
	runnerNode     = "node"
	// runnerScript is a package.json script whose output cannot show that there
	// was nothing to check.
	runnerScript = "script"
)

// A recipe is how one ecosystem is set up and checked. Its checks have no
// names yet, and a part that the project lacks is zero.
type recipe struct {
	ecosystem  string
	setup      string
	test, lint check.Spec
}

var ecosystems = []struct {
	name, manifest string
	detect         func(folder) recipe
}{
	{"node", "package.json", detectNode},
	{"rust", "Cargo.toml", detectRust},
	{"python", "pyproject.toml", detectPython},
	{"go", "go.mod", detectGo},
}

// Detect works out a project's set-up and checks from the manifests at its
// root. No text of the project's gets into a command unless it is a plain name.
//
// The first two checks are always "test" and "lint", of the first ecosystem
// that has tests. Each other ecosystem adds a pair such as "test-go" and
// "lint-go". A check whose script or tool is missing has an empty Run.
func Detect(root fs.FS, installed func(program string) bool) check.Suite {
	f := folder{root, ".", installed}
	var suite check.Suite
	var recipes []recipe
	for _, e := range ecosystems {
		if !f.has(e.manifest) {
			continue
		}
		r := e.detect(f)
		r.ecosystem = e.name
		recipes = append(recipes, r)
		if r.setup != "" {
			suite.Setup = append(suite.Setup, r.setup)
		}
	}
	if len(recipes) == 0 {
		recipes = []recipe{{}}
	}
	main := max(0, slices.IndexFunc(recipes, func(r recipe) bool { return r.test.Run != "" }))
	suite.Checks = recipes[main].checks("")
	for _, r := range slices.Delete(recipes, main, main+1) {
		suite.Checks = append(suite.Checks, r.checks("-"+r.ecosystem)...)
	}
	return suite
}

func (r recipe) checks(suffix string) []check.Spec {
	r.test.Name, r.lint.Name = "test"+suffix, "lint"+suffix
	return []check.Spec{r.test, r.lint}
}

func detectGo(f folder) recipe {
	if !f.installed("go") {
		return recipe{}
	}
	r := recipe{
		test: check.Spec{Run: "go test ./...", Runner: runnerGo},
		lint: check.Spec{Run: "go vet ./...", Runner: runnerGo},
	}
	if f.installed("golangci-lint") {
		r.lint = check.Spec{Run: "golangci-lint run", Runner: runnerGolangci}
	}
	return r
}

// detectRust does not look for clippy: rustup puts a proxy for it on PATH
// whether or not it is installed, so only running it tells.
func detectRust(f folder) recipe {
	if !f.installed("cargo") {
		return recipe{}
	}
	return recipe{
		test: check.Spec{Run: "cargo test", Runner: runnerCargo},
		lint: check.Spec{Run: "cargo clippy", Runner: runnerClippy},
	}
}

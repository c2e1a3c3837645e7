package toolchain

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tewake/tewake/internal/check"
)

const pnpmWorkspace = "pnpm-workspace.yaml"

var nodeTestFiles = []string{"*.test.[jt]s", "*.test.[jt]sx", "*.test.[cm][jt]s", "*.spec.[jt]s", "*.spec.[jt]sx", "*.spec.[cm][jt]s"}

// A packageJSON holds raw values where people put comments of any type.
type packageJSON struct {
	PackageManager       string                     `json:"packageManager"`
	Scripts              map[string]json.RawMessage `json:"scripts"`
	Dependencies         map[string]json.RawMessage `json:"dependencies"`
	DevDependencies      map[string]json.RawMessage `json:"devDependencies"`
	OptionalDependencies map[string]json.RawMessage `json:"optionalDependencies"`
	PeerDependencies     map[string]json.RawMessage `json:"peerDependencies"`
	Workspaces           json.RawMessage            `json:"workspaces"`
	Prettier             json.RawMessage            `json:"prettier"`
}

func readPackageJSON(f folder) (m packageJSON, err error) {
	err = json.Unmarshal([]byte(f.read("package.json")), &m)
	return m, err
}

// script returns the text of a script, or "" if there is none.
func (m packageJSON) script(name string) string {
	var script string
	if json.Unmarshal(m.Scripts[name], &script) != nil {
		return ""
	}
	return strings.TrimSpace(script)
}

// expand returns the named scripts, their hooks and the scripts that they
// mention, one a line.
func (m packageJSON) expand(names ...string) string {
	var lines []string
	seen := map[string]bool{}
	for ; len(names) > 0; names = names[1:] {
		for name := range m.Scripts {
			// The star is that of npm-run-all's test:*.
			prefix, starred := strings.CutSuffix(names[0], ":*")
			named := name == names[0] || name == "pre"+names[0] || name == "post"+names[0] || starred && strings.HasPrefix(name, prefix+":")
			if named && !seen[name] {
				seen[name] = true
				lines, names = append(lines, m.script(name)), append(names, scriptWords(m.script(name))...)
			}
		}
	}
	return strings.Join(lines, "\n")
}

// needsInstall reports whether an install would do anything.
func (m packageJSON) needsInstall() bool {
	packages := len(m.Dependencies) + len(m.DevDependencies) + len(m.OptionalDependencies) + len(m.PeerDependencies)
	hooks := m.script("preinstall") + m.script("install") + m.script("postinstall") + m.script("prepare")
	return packages > 0 || hooks != "" || m.Workspaces != nil
}

type packageManager struct {
	program string
	locks   []string
	frozen  string // installs what the lock file says
	loose   string // installs without writing a lock file
}

// packageManagers is in the order in which lock files are believed.
var packageManagers = []packageManager{
	{"pnpm", []string{"pnpm-lock.yaml"}, "pnpm install --frozen-lockfile", "pnpm install --no-lockfile"},
	{"yarn", []string{"yarn.lock"}, "yarn install --frozen-lockfile", "yarn install --no-lockfile"},
	{"npm", []string{"package-lock.json", "npm-shrinkwrap.json"}, "npm ci", "npm install --no-package-lock"},
	{"bun", []string{"bun.lock", "bun.lockb"}, "bun install --frozen-lockfile", "bun install --no-save"},
}

func detectNode(f folder) recipe {
	manifest, err := readPackageJSON(f)
	manager := chooseManager(f, manifest)
	r := recipe{needs: []string{manager.program}}
	if err != nil && f.has("package.json") {
		// The manager fails with the syntax error, and once that is mended the
		// same command runs the tests.
		r.test = check.Spec{Run: manager.program + " run test", Runner: runnerScript}
		return r
	}
	r.test = manager.check("test", manifest.script("test"))
	r.lint = manager.check("lint", manifest.script("lint"))
	berry := manager.program == "yarn" && isYarnBerry(f, manifest)
	testsAllBelow := reachesMembers().MatchString(manifest.expand("test"))

	workspace := readWorkspace(f, manifest)
	if len(workspace.Packages) > 0 {
		if r.test.Run == "" {
			r.test = manager.inMembers("test", berry)
		} else if !testsAllBelow {
			r.memberTests = manager.inMembers("test", berry)
		}
		if r.lint.Run == "" {
			r.lint = manager.inMembers("lint", berry)
		}
		inMembers := r.test.Runner == runnerMembers || r.lint.Runner == runnerMembers || r.memberTests.Run != ""
		if inMembers && manager.program == "yarn" && !berry {
			r.needs = append(r.needs, "npm")
		}
	}
	r.idle = r.test.Run == "" && r.lint.Run == ""
	// A package that is not installed apart is a part of the member that holds it,
	// or of this package if its tests reach that far.
	r.owns = func(pkg folder) bool {
		apart := pkg.has(pnpmWorkspace) || slices.ContainsFunc(packageManagers, func(m packageManager) bool { return pkg.first(m.locks...) != "" })
		if apart {
			return workspace.holds(pkg.dir)
		}
		for dir := pkg.dir; dir != "."; dir = path.Dir(dir) {
			if workspace.holds(dir) {
				return true
			}
		}
		return testsAllBelow && within(pkg.dir, f.dir)
	}
	r.setup = manager.install(f, manifest)
	if r.setup != "" && manager.program == "pnpm" {
		r.setup += pnpmAlone(f)
	}
	r.format = nodeFormatters(f, manifest, berry)
	return r
}

// nodeFormatters returns the formatter that the package both installs and
// configures. It is given only code, since many projects keep their documents and
// data in another style.
func nodeFormatters(f folder, manifest packageJSON, berry bool) []check.Formatter {
	installs := func(name string) bool {
		return manifest.DevDependencies[name] != nil || manifest.Dependencies[name] != nil
	}
	start := "node_modules/.bin/"
	if berry { // which may have no node_modules
		start = "yarn run "
	}
	hasPrettierSettings := manifest.Prettier != nil || len(f.list(".prettierrc*", "prettier.config.*")) > 0
	var run string
	switch {
	case installs("prettier") && hasPrettierSettings:
		run = `prettier --write --ignore-unknown "$@"`
	case installs("@biomejs/biome") && f.first("biome.json", "biome.jsonc") != "":
		run = `biome format --write --no-errors-on-unmatched "$@"`
	default:
		return nil
	}
	return []check.Formatter{{Run: start + run, Files: []string{scriptFiles}, Except: fixtureFolders}}
}

const scriptFiles = "**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"

// fixtureFolders holds patterns for files whose exact bytes a test may depend on,
// or that belong to other people.
var fixtureFolders = []string{"**/{testdata,fixtures,__fixtures__,vendor,third_party}"}

func chooseManager(f folder, manifest packageJSON) packageManager {
	named, _, _ := strings.Cut(manifest.PackageManager, "@")
	i := slices.IndexFunc(packageManagers, func(m packageManager) bool { return m.program == named })
	if i < 0 && f.has(pnpmWorkspace) {
		i = slices.IndexFunc(packageManagers, func(m packageManager) bool { return m.program == "pnpm" })
	}
	if i < 0 {
		i = slices.IndexFunc(packageManagers, func(m packageManager) bool { return slices.ContainsFunc(m.locks, f.has) })
	}
	if i < 0 {
		i = slices.IndexFunc(packageManagers, func(m packageManager) bool { return m.program == "npm" })
	}
	return packageManagers[i]
}

func (m packageManager) install(f folder, manifest packageJSON) string {
	locked := slices.ContainsFunc(m.locks, f.has)
	berry := m.program == "yarn" && isYarnBerry(f, manifest)
	switch {
	case berry && locked:
		return "yarn install --immutable"
	case berry:
		// Berry runs no script before an install, nor without a lock file.
		return "yarn install --no-immutable"
	case !manifest.needsInstall() && !f.has(pnpmWorkspace):
		return ""
	case locked:
		return m.frozen
	}
	return m.loose
}

// isYarnBerry reports whether the project uses Yarn 2 or later.
func isYarnBerry(f folder, manifest packageJSON) bool {
	if version, ok := strings.CutPrefix(manifest.PackageManager, "yarn@"); ok {
		return !strings.HasPrefix(version, "1.")
	}
	return f.has(".yarnrc.yml") || strings.Contains(f.read("yarn.lock"), "\n__metadata:")
}

// chained matches a script in which something follows a test runner or linter.
// If that one finds nothing to do, the rest has not been checked.
var chained = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)(test|jest|mocha|lint).*[;&|\n]|\b(run-s|run-p|npm-run-all|concurrently|turbo|nx|lerna|workspaces)\b| -r `)
})

func (m packageManager) check(name, script string) check.Spec {
	if script == "" || strings.HasPrefix(script, "echo") && strings.Contains(script, "no test specified") {
		return check.Spec{}
	}
	spec := check.Spec{Run: m.program + " run " + name, Runner: runnerNode}
	if chained().MatchString(script) {
		spec.Runner = runnerScript
	}
	return spec
}

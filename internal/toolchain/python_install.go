package toolchain

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/tewake/tewake/internal/text"
)

// A pythonInstaller is how a project gets its dependencies.
type pythonInstaller struct {
	// setup installs the dependencies, and build the project itself if that is a step of its own.
	setup, build string
	// prefix starts a tool in the environment that setup made.
	prefix string
	needs  []string
	// provides reports whether setup installs a tool.
	provides func(tool string) bool
}

func (p *pythonProject) installer(runner string) pythonInstaller {
	nothing := pythonInstaller{provides: func(string) bool { return false }}
	tools := []string{"pytest", "ruff"}
	if runner == runnerTox {
		tools = []string{"tox", "ruff"}
	}
	switch {
	case p.lock == "uv.lock":
		setup := "uv sync --frozen" + p.optionalFlags(tools, "--extra", "--group")
		// uv builds the project again only when a manifest changes.
		project := p.manifest.Project
		if project != nil && plainName().MatchString(project.Name) && (p.compiles() || slices.Contains(project.Dynamic, "version")) {
			setup += " --reinstall-package " + project.Name
		}
		for _, name := range p.copiedPackages() {
			setup += " --reinstall-package " + name
		}
		return pythonInstaller{setup: setup, prefix: "uv run ", needs: []string{"uv"}, provides: p.locks}
	case p.lock == "poetry.lock" || p.manifest.Tool.Poetry != nil:
		setup := "poetry install --no-interaction" + p.optionalFlags(tools, "--extras", "--with")
		return pythonInstaller{setup: setup, prefix: "poetry run ", needs: []string{"poetry"}, provides: p.declares}
	case runner == "" || runner == runnerTox: // tox makes its own environments
		return nothing
	case p.has("environment.yml"): // the user's conda environment has the dependencies
		nothing.build = p.installProject()
		return nothing
	}
	return p.pipInstaller()
}

// copiedPackages returns the dependencies that uv installs as a copy of a folder.
func (p *pythonProject) copiedPackages() []string {
	var lock struct {
		Package []struct {
			Name   string
			Source struct{ Directory string }
		}
	}
	_ = toml.Unmarshal([]byte(p.text("uv.lock")), &lock) // uv will say what is wrong
	var names []string
	for _, locked := range lock.Package {
		if locked.Source.Directory != "" && plainName().MatchString(locked.Name) {
			names = append(names, locked.Name)
		}
	}
	return names
}

// optionalFlags returns the flags that install the extras and dependency groups that
// list one of tools, which a plain install leaves out.
func (p *pythonProject) optionalFlags(tools []string, extraFlag, groupFlag string) string {
	var extras, groups []string
	for _, tool := range tools {
		extras = text.Union(extras, listsWith(p.extras(), tool))
		groups = text.Union(groups, listsWith(p.groups(), tool))
	}
	var flags strings.Builder
	for _, name := range extras {
		flags.WriteString(" " + extraFlag + " " + name)
	}
	for _, name := range groups {
		if name != "dev" {
			flags.WriteString(" " + groupFlag + " " + name)
		}
	}
	return flags.String()
}

// listsWith returns the names of those lists of requirements that have tool.
func listsWith(lists map[string][]string, tool string) []string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		if plainName().MatchString(name) && requiresTool(lists[name], tool) {
			names = append(names, name)
		}
	}
	return names
}

// testRequirementFiles are where projects list what their tests need, the most specific first.
var testRequirementFiles = strings.Fields(`requirements-test.txt requirements-tests.txt requirements_test.txt test-requirements.txt
	requirements/test.txt requirements/tests.txt tests/requirements.txt
	requirements-dev.txt requirements_dev.txt dev-requirements.txt requirements/dev.txt`)

// pipInstaller installs the dependencies, and the project itself only where it must.
// So it needs no network as long as the user's environment has what the commit asks for.
func (p *pythonProject) pipInstaller() pythonInstaller {
	var files []string
	if p.has("requirements.txt") {
		files = append(files, "requirements.txt")
	}
	if i := slices.IndexFunc(testRequirementFiles, p.has); i >= 0 {
		files = append(files, testRequirementFiles[i])
	}
	var arguments, listed []string
	for _, name := range files {
		arguments = append(arguments, "-r "+name)
		listed = append(listed, strings.Split(p.text(name), "\n")...)
	}
	for _, requirement := range p.expand(slices.Concat(p.dependencies(), p.testRequirements()), map[string]bool{}) {
		if !slices.Contains(listed, requirement) && plainRequirement().MatchString(requirement) {
			arguments = append(arguments, "'"+strings.ReplaceAll(requirement, "'", `"`)+"'")
			listed = append(listed, requirement)
		}
	}

	installer := pythonInstaller{build: p.installProject(), provides: func(tool string) bool { return requiresTool(listed, tool) }}
	if len(arguments) > 0 {
		installer.setup = pipInstall + strings.Join(arguments, " ")
	}
	if installer.setup != "" || installer.build != "" {
		installer.needs = []string{"python3"}
	}
	return installer
}

const pipInstall = "python3 -m pip install --disable-pip-version-check "

// plainRequirement matches what pip takes for a requirement, and never for an option.
var plainRequirement = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9][ -~]*$`) })

// testRequirements returns the extra or the dependency group that is meant for the tests.
func (p *pythonProject) testRequirements() []string {
	groups, extras := p.groups(), p.extras()
	for _, name := range slices.Concat([]string{"test", "tests", "testing"}, listsWith(groups, "pytest"), listsWith(extras, "pytest")) {
		requirements := slices.Concat(groups[name], extras[name])
		if len(requirements) > 0 {
			return requirements
		}
	}
	return nil
}

// expand replaces each requirement of the project itself, such as "calc[fast]", with
// those of its extras. Otherwise pip would fetch a release of the project.
func (p *pythonProject) expand(requirements []string, seen map[string]bool) []string {
	var expanded []string
	for _, requirement := range requirements {
		if p.manifest.Project == nil || requirementName(requirement) != requirementName(p.manifest.Project.Name) {
			expanded = append(expanded, requirement)
			continue
		}
		_, rest, _ := strings.Cut(requirement, "[")
		names, _, _ := strings.Cut(rest, "]")
		for name := range strings.SplitSeq(names, ",") {
			name = strings.TrimSpace(name)
			if !seen[name] {
				seen[name] = true
				expanded = append(expanded, p.expand(p.extras()[name], seen)...)
			}
		}
	}
	return expanded
}

var extensionBuilders = []string{"cython", "maturin", "meson-python", "pybind11", "scikit-build", "setuptools-rust"}

// compiles reports whether the project has extension modules.
func (p *pythonProject) compiles() bool {
	manifests := p.text("setup.py") + p.text("pyproject.toml")
	if strings.Contains(manifests, "ext_modules") || strings.Contains(manifests, "ext-modules") {
		return true
	}
	build := p.manifest.Build
	return build != nil && slices.ContainsFunc(extensionBuilders, func(tool string) bool { return requiresTool(build.Requires, tool) })
}

// installProject returns the line that installs the project itself, or "" if its tests
// can do without. Extensions are always built, since the user's are those of another commit.
func (p *pythonProject) installProject() string {
	if !p.isPackage() {
		return ""
	}
	if p.compiles() {
		return pipInstall + "-e ."
	}
	module := p.sourcePackage()
	settings := p.text("pyproject.toml") + p.text("pytest.ini") + p.text("setup.cfg") + p.text("tox.ini")
	if module == "" || strings.Contains(settings, "pythonpath") {
		return ""
	}
	isInstalled := `python3 -c 'import importlib.util as u; exit(not u.find_spec("` + module + `"))'`
	return "{ " + isInstalled + " || " + pipInstall + "-e .; }"
}

// sourcePackage returns the first package under src, or "". Only an install makes it importable.
func (p *pythonProject) sourcePackage() string {
	entries, _ := fs.ReadDir(p.files, path.Join(p.dir, "src")) // a flat project has none
	for _, entry := range entries {
		name := entry.Name()
		if plainName().MatchString(name) && !strings.Contains(name, ".") && p.has(path.Join("src", name, "__init__.py")) {
			return name
		}
	}
	return ""
}

package toolchain

import "github.com/tewake/tewake/internal/check"

// An ecosystem is one row of the table of toolchains.
type ecosystem struct {
	// name ends the names of its checks if its folder has another main toolchain.
	name string
	// manifests holds the names of the files that mark a project. An entry such
	// as "*.sln" stands for every file with that extension.
	manifests []string
	detect    func(folder) recipe
	// testFiles holds patterns for the names of files that are certainly its
	// tests. A row whose projects always have a test command needs none.
	testFiles []string
	// runsTasks marks a program that runs commands which the project wrote, and
	// which usually call another row's tools.
	runsTasks bool
}

// ecosystems is the table of toolchains. Within a folder, the first row that has
// a test command gives the checks "test" and "lint".
var ecosystems = []*ecosystem{
	{name: "just", manifests: justfiles, detect: detectJust, runsTasks: true},
	{name: "task", manifests: taskfiles, detect: detectTask, runsTasks: true},
	{name: "mise", manifests: miseFiles, detect: detectMise, runsTasks: true},
	{name: "make", manifests: makefiles, detect: detectMake, runsTasks: true},

	{name: "node", manifests: []string{"package.json", pnpmWorkspace}, detect: detectNode, testFiles: nodeTestFiles},
	{name: "rust", manifests: []string{"Cargo.toml"}, detect: detectRust},
	{name: "python", manifests: pythonManifests, detect: detectPython, testFiles: []string{"test_*.py"}},
	{name: "go", manifests: []string{"go.work", "go.mod"}, detect: detectGo},
	{name: "maven", manifests: []string{"pom.xml"}, detect: detectMaven},
	{name: "gradle", manifests: gradleFiles, detect: detectGradle},
	{name: "composer", manifests: []string{"composer.json"}, detect: detectComposer, testFiles: []string{"*Test.php"}},
	{name: "bundler", manifests: []string{"Gemfile"}, detect: detectBundler, testFiles: []string{"*_test.rb", "*_spec.rb", "test_*.rb"}},
	{name: "dotnet", manifests: dotnetFiles, detect: detectDotnet, testFiles: []string{"*Tests.[cf]s", "*Test.[cf]s"}},
	{name: "deno", manifests: denoFiles, detect: detectDeno},
	{name: "mix", manifests: []string{"mix.exs"}, detect: detectMix},
	{name: "swift", manifests: []string{"Package.swift"}, detect: detectSwift},
	{name: "dart", manifests: []string{"pubspec.yaml"}, detect: detectDart, testFiles: []string{"*_test.dart"}},
	{name: "cmake", manifests: []string{cmakeLists}, detect: detectCMake},
}

var pythonManifests = []string{"pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "requirements.txt", "environment.yml"}

// A recipe is how one project is set up and checked. Its checks have no names
// yet, and a part that the project lacks is zero. A command never depends on
// whether its program is installed.
type recipe struct {
	setup string
	// build is the part of the set-up that works on the project's own code. It runs
	// after the setup of every project, so that those need not be repeated with it.
	build      string
	test, lint check.Spec
	// memberTests runs the tests of a workspace's members, if test does not.
	memberTests check.Spec
	// format holds the project's formatters. Their Dir is filled in later.
	format []check.Formatter
	// needs names the programs that must be on PATH for the set-up and the checks.
	needs []string
	// testNeeds and lintNeeds name the programs that only that check needs.
	testNeeds, lintNeeds []string
	// idle says that the project shows no sign of tests or of a linter. Below the
	// root, such a project is neither set up nor checked.
	idle bool
	// owns reports whether these checks stand for those of another manifest of
	// the ecosystem. If nil, they stand for none.
	owns func(folder) bool
	// ciWords is set for a test command that may be only a second way to run the
	// tests of another toolchain in the folder. It holds the words by which a CI
	// file would run it. See choose.
	ciWords []string
	// lastResort says that the test command counts only at the root, with no other.
	lastResort bool
}

// The values of check.Spec.Runner. They are stored in journals.
const (
	runnerGo       = "go"
	runnerGoWork   = "go-work"
	runnerGolangci = "golangci-lint"
	runnerCargo    = "cargo"
	runnerClippy   = "clippy"
	runnerPytest   = "pytest"
	runnerRuff     = "ruff"
	runnerNode     = "node"
	runnerCTest    = "ctest"
	runnerMaven    = "maven"
	runnerGradle   = "gradle"
	runnerPHPUnit  = "phpunit"
	runnerRuby     = "ruby"
	runnerDotnet   = "dotnet"
	runnerDeno     = "deno"
	runnerMix      = "mix"
	runnerSwift    = "swift"
	runnerDart     = "dart"
	// runnerScript is a command whose output cannot show that there was nothing
	// to check.
	runnerScript = "script"
	// runnerMembers runs a script in each member of a workspace that has it.
	runnerMembers = "members"
	// runnerTasks is a target of Make or of a program like it, which may call any
	// other runner.
	runnerTasks = "tasks"
	// runnerUnknown is the check that fails in place of tests for which no command
	// is known.
	runnerUnknown = "unknown"
)

// outputFolder takes the builds and reports for which a project has no place of
// its own. It ignores itself, so that an agent who runs a check commits none of it.
const (
	outputFolder     = ".tewake-out"
	makeOutputFolder = "mkdir -p " + outputFolder + " && echo '*' >" + outputFolder + "/.gitignore && "
)

package toolchain

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/check"
)

const (
	tools  = "go npm pnpm yarn cargo"
	tested = `{"scripts": {"test": "vitest"}}`
)

func withTest(script string) string {
	return fmt.Sprintf(`{"workspaces": ["p/*"], "scripts": {"test": %q, "all": "npm test -ws"}}`, script)
}

// tests returns the checks other than lint.
func tests(specs []check.Spec) []check.Spec {
	return slices.DeleteFunc(specs, func(s check.Spec) bool { return strings.HasPrefix(s.Name, "lint") })
}

func describe(suite check.Suite) string {
	parts := suite.Setup
	for _, spec := range tests(suite.Checks) {
		parts = append(parts, spec.Name+"="+spec.Run)
	}
	return strings.Join(parts, "; ")
}

func TestEachSuiteIsFoundOnce(t *testing.T) {
	const npm, members = "npm install --no-package-lock; ", "npm run test --workspaces --if-present"
	for _, tc := range []struct {
		project files
		want    string
	}{
		{files{"package.json": withTest(""), "p/a/package.json": tested}, npm + "test=" + members},
		{files{"package.json": withTest("npm run all"), "p/a/package.json": tested}, npm + "test=npm run test"},
		{files{"package.json": withTest("tsc && vitest run --coverage")}, npm + "test=npm run test"},
		{files{"package.json": withTest("vitest run scripts")}, npm + "test=npm run test; test-members=" + members},
		{files{"package.json": withTest("mocha -r setup.js")}, npm + "test=npm run test; test-members=" + members},
		{
			files{
				"pnpm-workspace.yaml": "packages: ['./p/*', '!p/solo']", "p/a/package.json": tested, "p/a/esm/package.json": tested,
				"p/solo/package.json": `{"scripts": {"test": "jest"}, "dependencies": {"a": "1"}}`, "p/solo/pnpm-lock.yaml": "",
			},
			"pnpm install --no-lockfile; cd './p/solo' && pnpm install --frozen-lockfile --ignore-workspace; " +
				"test=pnpm --recursive --if-present run test; test:p.solo=pnpm run test",
		},
		{files{"package.json": tested, "pnpm-workspace.yaml": "onlyBuiltDependencies: []"}, "pnpm install --no-lockfile; test=pnpm run test"},
		{files{"package.json": "{}", "web/package.json": tested, "docs/package.json": `{"dependencies": {"a": "1"}}`}, "test=; test:web=npm run test"},
		{
			files{"go.mod": "", "tools/go.mod": "", "x/testdata/go.mod": "", "examples/a/go.mod": "", "vendor/b/package.json": tested, "tests/cases/a/go.mod": ""},
			"test=go test ./...; test:tools=go test ./...",
		},
		{
			files{"go.work": "use ./a // first\nuse (\n\t\"./b c\"\n)\n", "a/go.mod": "", "b c/go.mod": "", "out/go.mod": ""},
			"test=" + inGoMembers + "go test; test:out=GOWORK=off go test ./...",
		},
		{
			files{"Cargo.toml": "[workspace]\nexclude = ['out']", "a/Cargo.toml": "", "out/Cargo.toml": ""},
			"test=cargo test --workspace; test:out=cargo test",
		},
		{files{"Cargo.toml": "[workspace]", "a/Cargo.toml": ""}, "test=cargo test --workspace"},
	} {
		if got := describe(detect(tc.project)); got != tc.want {
			t.Errorf("%v:\n got %s\nwant %s", tc.project, got, tc.want)
		}
	}
}

func TestLabelsDiffer(t *testing.T) {
	seen := map[string]bool{}
	for _, dir := range []string{"a/b", "a.b", "a b", "a_b", "a$b", "日本", "中国", "x/" + strings.Repeat("a", 70), "y/" + strings.Repeat("a", 70)} {
		got := label(dir)
		if seen[got] || len(got) > 40 || !plainName().MatchString(got) {
			t.Errorf("%s is labelled %s", dir, got)
		}
		seen[got] = true
	}
}

func TestNoProjectIsLeftUncheckedInSilence(t *testing.T) {
	const mocha = `{"scripts": {"test": "mocha test"}}`
	expectSuites(t, []detectCase{
		{files{"package.json": mocha, "a/package.json": tested}, "test=npm run test; test:a=npm run test; needs npm"},
		{files{"package.json": tested, "a/package.json": tested}, "test=npm run test; needs npm"},
		{files{"go.mod": "", "web/package.json": "{}", "web/a.test.js": ""}, goChecks + "; test:web fails; needs go"},
		{files{"go.mod": "", "Gemfile": "", "spec/a_spec.rb": ""}, goChecks + "; test-bundler fails; needs go"},
		{files{"go.mod": "", "web/package.json": "{}", "web/a.js": ""}, goChecks + "; needs go"},
		{files{"package.json": "{}", "web/package.json": tested, "web/a.test.js": ""}, "test:web=npm run test; needs npm"},
		{files{"Makefile": "test:\n\tnode --test\n", "web/package.json": "{}", "web/a.test.js": ""}, "test=make test; needs make"},
		{files{"go.mod": "", "Makefile": "test:\n\t./all\n", "package.json": "{}", "a.test.js": ""}, "test=make test; lint=go vet ./...; needs go make"},
		// With no test command at all, the user is asked for one.
		{files{"package.json": "{}", "a.test.js": ""}, ""},
	})
}

func extended(before, after files) []check.Spec {
	return Extend(detect(before).Checks, detect(after).Checks, after.fs())
}

func TestAChangeTakesNoCheckAway(t *testing.T) {
	for _, tc := range []struct {
		before, after files
		want          string
	}{
		{files{"a/go.mod": ""}, files{"a/go.mod": "", "b/go.mod": ""}, "test:a=go test ./...; test:b=go test ./..."},
		{files{"a/package.json": tested}, files{"a/package.json": "{}"}, "test:a=npm run test; test="},
		{files{"a/go.mod": ""}, files{"b/go.mod": ""}, "test:a=; test:b=go test ./..."},
		{files{"go.mod": ""}, files{"go.mod": "", "package.json": tested}, "test=go test ./...; test-node=npm run test"},
		{files{"Cargo.toml": ""}, files{"Cargo.toml": "[workspace]"}, "test=cargo test --workspace"},
		{
			files{"Cargo.toml": "[workspace]"}, files{"Cargo.toml": "[workspace]\ndefault-members = []"},
			"test=cargo test --workspace; test-cargo=cargo test",
		},
		{files{"go.mod": ""}, files{"go.mod": "", "Makefile": "test:\n\ttrue\n"}, "test=go test ./...; test-tasks=make test"},
		{files{"go.mod": "", "Makefile": "test:\n\t./all\n"}, files{"go.mod": ""}, "test=make test; test-go=go test ./..."},
		{
			files{"go.mod": "", "a/package.json": "{}", "a/b.test.js": ""}, files{"go.mod": "", "a/package.json": tested, "a/b.test.js": ""},
			"test=go test ./...; test:a=npm run test",
		},
		{
			files{"go.mod": "", "a/package.json": "{}", "a/b.test.js": ""}, files{"go.mod": "", "a/package.json": "{}"},
			"test=go test ./...; test:a=" + unknownTests.Run,
		},
	} {
		if got := describe(check.Suite{Checks: extended(tc.before, tc.after)}); got != tc.want {
			t.Errorf("%v to %v:\n got %s\nwant %s", tc.before, tc.after, got, tc.want)
		}
	}
}

type countingFS struct {
	fs.FS
	reads int
}

func (c *countingFS) ReadFile(name string) ([]byte, error) {
	c.reads++
	return fs.ReadFile(c.FS, name)
}

func TestEachOfHundredsOfProjectsIsChecked(t *testing.T) {
	for root, want := range map[string]struct{ reads, checks int }{withTest(""): {1, 2}, "{}": {201, 402}} {
		project := files{"package.json": root}
		for i := range 200 {
			project[fmt.Sprintf("p/%d/package.json", i)] = tested
		}
		counted := &countingFS{FS: project.fs()}
		checks := Detect(Given{}, counted).Checks
		if counted.reads != want.reads || len(checks) != want.checks {
			t.Errorf("%s: %d reads and %d checks, want %v", root, counted.reads, len(checks), want)
		}
	}
}

func TestMembersWithoutTheScriptAreNoPass(t *testing.T) {
	for output, want := range map[string]bool{
		"": true, "Scope: 2 of 3 workspace projects\n": true,
		"Scope: 2 of 3 workspace projects\n$ true\n": false, "\n> a@1.0.0 test\n> true\n": false,
	} {
		if got := NoTests(check.Spec{Runner: runnerMembers}, 0, output); got != want {
			t.Errorf("%q: NoTests = %t", output, got)
		}
	}
}

package toolchain

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/glob"
)

type files map[string]string

func (project files) fs() fstest.MapFS {
	root := fstest.MapFS{}
	for name, content := range project {
		root[name] = &fstest.MapFile{Data: []byte(content), Mode: 0o755}
	}
	return root
}

func detect(project files) check.Suite {
	return Detect(Given{}, project.fs())
}

// summary gives the set-up, the checks that have a command, and what they need.
func summary(suite check.Suite) string {
	parts := slices.Clone(suite.Setup)
	for _, spec := range suite.Checks {
		switch {
		case spec.Runner == runnerUnknown:
			parts = append(parts, spec.Name+" fails")
		case spec.Run != "":
			parts = append(parts, spec.Name+"="+strings.TrimPrefix(spec.Run, makeOutputFolder))
		}
	}
	if len(suite.Needs) > 0 {
		parts = append(parts, "needs "+strings.Join(slices.Sorted(slices.Values(suite.Needs)), " "))
	}
	return strings.Join(parts, "; ")
}

type detectCase struct {
	project files
	want    string
}

// expectSuites detects each project as it is, and again as it is saved on
// Windows, which must make no difference.
func expectSuites(t *testing.T, cases []detectCase) {
	t.Helper()
	for _, tc := range cases {
		suite := detect(tc.project)
		if got := summary(suite); got != tc.want {
			t.Errorf("%q:\n got %s\nwant %s", tc.project, got, tc.want)
		}
		for _, spec := range suite.Checks {
			if (spec.Run == "") != (spec.Runner == "") || spec.Paths != nil {
				t.Errorf("%+v: a runner goes with a command, and no paths do", spec)
			}
		}
		windows := files{}
		for name, content := range tc.project {
			windows[name] = "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n")
		}
		if got := summary(Detect(Given{}, windows.fs())); got != tc.want {
			t.Errorf("%q:\n got %s\nwant %s", windows, got, tc.want)
		}
	}
}

const goChecks = "test=go test ./...; lint=go vet ./..."

func TestDetect(t *testing.T) {
	const app = `{"scripts": {"test": "vitest", "lint": "eslint .", "//": ["a note"]}, "devDependencies": {"vitest": "^3"}}`
	scripts := func(manager string) string {
		return "; test=" + manager + " run test; lint=" + manager + " run lint; needs " + manager
	}
	expectSuites(t, []detectCase{
		{nil, ""},
		{files{"go.mod": ""}, goChecks + "; needs go"},
		{files{"go.mod": "", ".golangci.yml": ""}, "test=go test ./...; lint=golangci-lint run; needs go golangci-lint"},
		{files{"a/go.mod": "", ".golangci.toml": ""}, "test:a=go test ./...; lint:a=golangci-lint run; needs go golangci-lint"},
		{files{"Cargo.toml": ""}, "test=cargo test; lint=cargo clippy; needs cargo cargo-clippy"},
		{files{"fuzz/Cargo.toml": "[package.metadata]\ncargo-fuzz = true\n"}, ""},

		{files{"package.json": app}, "npm install --no-package-lock" + scripts("npm")},
		{files{"package.json": app, "package-lock.json": ""}, "npm ci" + scripts("npm")},
		{files{"package.json": app, "pnpm-lock.yaml": "", "package-lock.json": ""}, "pnpm install --frozen-lockfile" + scripts("pnpm")},
		{files{"package.json": app, "yarn.lock": "# v1"}, "yarn install --frozen-lockfile" + scripts("yarn")},
		{files{"package.json": app, "yarn.lock": "#\n__metadata:\n"}, "yarn install --immutable" + scripts("yarn")},
		{files{"package.json": `{"packageManager": "yarn@4.1.0"}`, "package-lock.json": ""}, "yarn install --no-immutable; needs yarn"},
		{files{"package.json": app, "bun.lock": ""}, "bun install --frozen-lockfile" + scripts("bun")},
		{files{"package.json": `{"packageManager": "a;b@1", "scripts": {"test": "node t.js"}}`}, "test=npm run test; needs npm"},
		{files{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}, ""},
		{files{"package.json": `{"scripts": `}, "test=npm run test; needs npm"},

		{
			files{"package.json": app, "go.mod": ""},
			"npm install --no-package-lock; test=npm run test; lint=npm run lint; test-go=go test ./...; lint-go=go vet ./...; needs go npm",
		},
		{files{"package.json": "{}", "go.mod": ""}, goChecks + "; needs go"},
	})
}

func TestOnlyCommandsThatRunNeedTheirPrograms(t *testing.T) {
	project := files{"go.mod": "", ".golangci.yml": "", "web/package.json": `{"scripts": {"test": "jest", "prepare": "tsc"}}`}
	own := check.Suite{Checks: []check.Spec{{Name: "test", Run: "./test"}}}
	for _, tc := range []struct {
		given Given
		want  string
	}{
		{Given{}, "go golangci-lint npm"},
		{Given{HasSetup: true}, "go golangci-lint npm"},
		{Given{Suite: own, HasChecks: true}, "npm"},
		{Given{Suite: own, HasChecks: true, HasSetup: true}, ""},
	} {
		suite := Detect(tc.given, project.fs())
		if got := strings.Join(slices.Sorted(slices.Values(suite.Needs)), " "); got != tc.want {
			t.Errorf("%+v needs %q, want %q", tc.given, got, tc.want)
		}
	}
}

func TestFormatters(t *testing.T) {
	const (
		prettier = `{"devDependencies": {"prettier": "3"}}`
		biome    = `{"devDependencies": {"@biomejs/biome": "2"}}`
		workflow = ".github/workflows/ci.yml"
	)
	for _, tc := range []struct {
		project    files
		file, want string
	}{
		{files{"go.mod": ""}, "a/b.go", "gofmt -w"},
		{files{"go.mod": ""}, "a/testdata/b.go", ""},
		{files{"api/go.mod": ""}, "api/b.go", "gofmt -w"},
		{files{"Cargo.toml": ""}, "src/lib.rs", ""},
		{files{"Cargo.toml": "[package]\nedition = '2024'", "rustfmt.toml": ""}, "tests/a.rs", "rustfmt --edition 2024"},
		{files{"Cargo.toml": "", "rustfmt.toml": ""}, "tests/ui/a.rs", ""},
		{files{"Cargo.toml": "[workspace]", "a/Cargo.toml": `edition = "2021"`, workflow: "run: cargo fmt --check"}, "a/b.rs", "rustfmt --edition 2021"},
		{files{"package.json": prettier}, "a.js", ""},
		{files{"package.json": "{}", ".prettierrc": ""}, "a.js", ""},
		{files{"package.json": prettier, ".prettierrc": ""}, "a.js", "node_modules/.bin/prettier --write --ignore-unknown"},
		{files{"package.json": prettier, ".prettierrc": ""}, "README.md", ""},
		{files{"package.json": prettier, ".prettierrc": ""}, "test/fixtures/a.js", ""},
		{files{"package.json": biome, "biome.json": ""}, "a.ts", "node_modules/.bin/biome format --write --no-errors-on-unmatched"},
		{files{"deno.json": "{}"}, "a.ts", ""},
		{files{"deno.json": `{"fmt": {}}`}, "a.ts", "deno fmt --permit-no-files"},
		{files{"mix.exs": "", ".formatter.exs": ""}, "lib/a/b.ex", "mix format"},
		{files{"mix.exs": "", ".formatter.exs": ""}, "apps/a/test/b.exs", "mix format"},
		{files{"mix.exs": "", ".formatter.exs": ""}, "priv/templates/b.ex", ""},
		{files{"pubspec.yaml": "", workflow: "run: dart format ."}, "lib/a.dart", "dart format"},
		{files{"pubspec.yaml": "", workflow: "run: dart format ."}, "lib/a.g.dart", ""},
	} {
		got := ""
		for _, formatter := range detect(tc.project).Format {
			file := strings.TrimPrefix(tc.file, formatter.Dir+"/")
			if glob.Match(formatter.Files, file) && !glob.Match(formatter.Except, file) {
				got += strings.TrimSuffix(formatter.Run, ` "$@"`)
			}
		}
		if got != tc.want {
			t.Errorf("%q formats %s with %q, want %q", tc.project, tc.file, got, tc.want)
		}
	}
}

func TestScriptsThatMayHaveStoppedEarlyAreNeverEmpty(t *testing.T) {
	for manifest, want := range map[string]bool{
		`{"scripts": {"test": "jest"}}`:                 true,
		`{"scripts": {"test": "tsc && jest"}}`:          true,
		`{"scripts": {"test": "jest && node more.js"}}`: false,
		`{"scripts": {"test": "pnpm -r test"}}`:         false,
		`{broken`:                                       false,
	} {
		spec := detect(files{"package.json": manifest}).Checks[0]
		if got := NoTests(spec, 1, "No tests found, exiting with code 1\n"); got != want {
			t.Errorf("%s: NoTests = %t", manifest, got)
		}
	}
}

func TestSetupFiles(t *testing.T) {
	for file, want := range map[string][2]bool{
		"go.sum": {true, true}, "web/pnpm-lock.yaml": {true, true}, "a/b/Cargo.lock": {true, true},
		"go.mod": {false, true}, "web/package.json": {false, true}, "requirements-dev.txt": {false, true}, "requirements/ci.txt": {false, true},
		"a.gemspec": {false, true}, "main.go": {}, "my.lock": {}, "go.sum/notes.txt": {},
	} {
		if got := [2]bool{IsLockFile(file), AffectsSetup(file)}; got != want {
			t.Errorf("%s: lock file, affects set-up = %v", file, got)
		}
	}
}

package toolchain

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tewake/tewake/internal/check"
)

type files map[string]string

func (project files) fs() fstest.MapFS {
	root := fstest.MapFS{}
	for name, content := range project {
		root[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return root
}

func detect(project files, programs string) check.Suite {
	return Detect(project.fs(), func(program string) bool { return slices.Contains(strings.Fields(programs), program) })
}

func TestDetect(t *testing.T) {
	const (
		app    = `{"scripts": {"test": "vitest", "lint": "eslint .", "//": ["a note"]}, "devDependencies": {"vitest": "^3"}}`
		extras = "[project.optional-dependencies]\ndev = ['pytest>=8']\ndocs = ['sphinx']\n'a;b' = ['ruff']\n" +
			"[dependency-groups]\ndev = ['ruff']\nlint = [{include-group = 'dev'}, 'ruff']\n"
		lock = "[[package]]\nname = \"pytest\"\n"
	)
	for _, tc := range []struct {
		project        files
		programs, want string
	}{
		{nil, "go", "test=; lint="},
		{files{"go.mod": ""}, "", "test=; lint="},
		{files{"go.mod": ""}, "go", "test=go test ./...; lint=go vet ./..."},
		{files{"go.mod": ""}, "go golangci-lint", "test=go test ./...; lint=golangci-lint run"},
		{files{"Cargo.toml": ""}, "cargo", "test=cargo test; lint=cargo clippy"},

		{files{"pyproject.toml": ""}, "pytest", "test=pytest; lint="},
		{files{"pyproject.toml": "", "uv.lock": lock}, "uv ruff", "uv sync --frozen; test=uv run pytest; lint=uv run ruff check ."},
		{files{"pyproject.toml": extras, "uv.lock": lock}, "uv", "uv sync --frozen --extra dev --group lint; test=uv run pytest; lint="},
		{files{"pyproject.toml": "", "uv.lock": lock}, "pytest", "test=; lint="},
		{files{"pyproject.toml": "", "poetry.lock": lock}, "poetry", "poetry install --no-interaction; test=poetry run pytest; lint="},

		{files{"package.json": app}, "npm", "npm install --no-package-lock; test=npm run test; lint=npm run lint"},
		{files{"package.json": "\ufeff" + app, "package-lock.json": ""}, "npm", "npm ci; test=npm run test; lint=npm run lint"},
		{files{"package.json": app, "pnpm-lock.yaml": "", "package-lock.json": ""}, "pnpm", "pnpm install --frozen-lockfile; test=pnpm run test; lint=pnpm run lint"},
		{files{"package.json": app, "pnpm-lock.yaml": ""}, "npm", "test=; lint="},
		{files{"package.json": app, "yarn.lock": "# v1"}, "yarn", "yarn install --frozen-lockfile; test=yarn run test; lint=yarn run lint"},
		{files{"package.json": app, "yarn.lock": "#\n__metadata:\n"}, "yarn", "yarn install --immutable; test=yarn run test; lint=yarn run lint"},
		{files{"package.json": `{"packageManager": "yarn@4.1.0"}`, "package-lock.json": ""}, "yarn", "yarn install --no-immutable; test=; lint="},
		{files{"package.json": app, "bun.lock": ""}, "bun", "bun install --frozen-lockfile; test=bun run test; lint=bun run lint"},
		{files{"package.json": `{"packageManager": "a;b@1", "scripts": {"test": "node t.js"}}`}, "npm a;b", "test=npm run test; lint="},
		{files{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}, "npm", "test=; lint="},
		{files{"package.json": `{"scripts": `}, "npm", "test=npm run test; lint="},

		{files{"package.json": app, "go.mod": ""}, "npm go",
			"npm install --no-package-lock; test=npm run test; lint=npm run lint; test-go=go test ./...; lint-go=go vet ./..."},
		{files{"package.json": "{}", "go.mod": ""}, "npm go", "test=go test ./...; lint=go vet ./...; test-node=; lint-node="},
	} {
		suite := detect(tc.project, tc.programs)
		parts := suite.Setup
		for _, spec := range suite.Checks {
			parts = append(parts, spec.Name+"="+spec.Run)
			if (spec.Run == "") != (spec.Runner == "") {
				t.Errorf("%+v: a runner goes with a command", spec)
			}
		}
		if got := strings.Join(parts, "; "); got != tc.want {
			t.Errorf("%v with %q:\n got %s\nwant %s", tc.project, tc.programs, got, tc.want)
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
		spec := detect(files{"package.json": manifest}, "npm").Checks[0]
		if got := NoTests(spec, 1, "No tests found, exiting with code 1\n"); got != want {
			t.Errorf("%s: NoTests = %t", manifest, got)
		}
	}
}

func TestSetupFiles(t *testing.T) {
	for file, want := range map[string][2]bool{
		"go.sum": {true, true}, "web/pnpm-lock.yaml": {true, true}, "a/b/Cargo.lock": {true, true},
		"go.mod": {false, true}, "web/package.json": {false, true}, "requirements-dev.txt": {false, true}, "requirements/ci.txt": {false, true},
		"main.go": {}, "my.lock": {}, "go.sum/notes.txt": {},
	} {
		if got := [2]bool{IsLockFile(file), AffectsSetup(file)}; got != want {
			t.Errorf("%s: lock file, affects set-up = %v", file, got)
		}
	}
}

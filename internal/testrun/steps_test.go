package testrun

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tewake/tewake/internal/check"
)

func filesOf(contents map[string]string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, content := range contents {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return files
}

var scriptFiles = filesOf(map[string]string{
	"package.json": "\uFEFF" + `{"scripts": {"test": "tsc && jest", "all": "npm test && eslint .", "unit": "mocha", "postunit": "eslint .",
		"glob": "node --test dist/*.js", "loop": "npm run loop"}}`,
	"web/package.json": `{"scripts": {"test": "vitest run"}}`,
	"ci.sh":            "#!/bin/sh\r\nset -e\r\nruff check .\r\npytest -q\r\n",
	"trap.sh":          "#!/bin/sh\ntrap 'exit 1' EXIT\npytest -q\n",
	"hidden.py":        "#!/usr/bin/env python\n",
	"Makefile": `GO ?= go
FLAGS := -race
FLAGS += -short
.PHONY: test lint all
test: generate # the default
	@$(GO) test $(FLAGS) \
		./...
generate:
	$(GO) generate ./...
lint: ; $(GO) vet ./...
all: test lint
listed:
	go test $$(go list ./...)
sourced: ci.sh
	go test $(shell go list ./...)
after: unknown.txt
	go test $(shell go list ./...)
ifdef CI
maybe:
	go test ./...
endif
`,
	"jobs/Makefile":     "MAKEFLAGS += -k\ntest:\n\tpytest\n",
	"included/Makefile": "include more.mk\ntest: unit\nunit:\n\tpytest\n",
})

// Each case gives the runs that were seen as "DIR RUNNER ARG...".
func TestEndsInRun(t *testing.T) {
	for _, c := range []struct {
		line string
		runs []string
		want bool
	}{
		{"GOWORK=off go test ./...", []string{". go test ./..."}, true},
		{"go vet ./... && go test ./...", []string{". go test ./..."}, true},
		{"go test ./... && go vet ./...", []string{". go test ./..."}, false},
		{"go test ./...\ngo vet ./...", []string{". go test ./..."}, false},
		{"go test ./... || true", []string{". go test ./..."}, false},
		{"! go test ./...", []string{". go test ./..."}, false},
		{"for d in a b; do go test ./$d; done", []string{". go test ./a"}, false},
		{"go test ./a && go test ./b", []string{". go test ./a"}, false},
		{"go test ./a && go test $MORE", []string{". go test ./a"}, false},
		{"go test ./a && go test ./b", []string{". go test ./a", ". go test ./b"}, true},
		{"./hidden.py && pytest", []string{". pytest unit"}, false},
		{"./hidden.py && pytest", []string{"sub pytest"}, false},
		{"./hidden.py && pytest $ARGS", []string{". pytest unit"}, false},
		{"uv run --group test python -m pytest -q", []string{". pytest -q"}, true},
		{"coverage run -m pytest", []string{". pytest"}, false},
		{"./ci.sh", []string{". pytest -q"}, true},
		{"bash -ec 'sh ci.sh'", []string{". pytest -q"}, true},
		{"./trap.sh", []string{". pytest -q"}, false},
		{"npm test -- -i", []string{". jest -i"}, true},
		{"npm test --workspaces", []string{". jest"}, false},
		{"npm run all", []string{". jest"}, false},
		{"npm run unit", []string{". mocha"}, false},
		{"npm run loop", []string{". jest"}, false},
		{"yarn glob", []string{". node --test dist/a.js dist/b.js"}, true},
		{"cd web && pnpm run test", []string{"web vitest run"}, true},
		{"(cd web && tsc) && npm test", []string{". jest"}, true},
		{"make", []string{". go test -race -short ./..."}, true},
		{"make lint test", []string{". go test -race -short ./..."}, true},
		{"make all", []string{". go test -race -short ./..."}, false},
		{"make -k lint test", []string{". go test -race -short ./..."}, false},
		{"make listed", []string{". go test m/a m/b"}, true},
		{"make sourced", []string{". go test m/a"}, true},
		{". .venv/bin/activate && .venv/bin/ruff check && pytest $ARGS", []string{". pytest"}, true},
		{"make after", []string{". go test m/a"}, false},
		{"make maybe", []string{". go test ./..."}, false},
		{"make -C jobs test", []string{"jobs pytest"}, false},
		{"make -C included test", []string{"included pytest"}, false},
		{"pytest 'unclosed", []string{". pytest"}, false},
	} {
		var runs []*run
		for _, seen := range c.runs {
			words := strings.Fields(seen)
			runs = append(runs, &run{dir: words[0], runner: runner(words[1]), args: words[2:]})
		}
		steps := readSteps(scriptFiles, "", c.line, nil).steps
		if got := endsInRun(steps, runs); got != c.want {
			t.Errorf("%q with the runs %q: got %v from the steps %+v", c.line, c.runs, got, steps)
		}
	}
}

func TestEndsInReport(t *testing.T) {
	files := filesOf(map[string]string{
		"pom.xml":         "<project/>",
		"bound/pom.xml":   "<project><execution><goal>check</goal></execution></project>",
		"modules/pom.xml": "<project><module>a</module></project>",
		"phpunit.xml":     `<phpunit stopOnFailure="true"/>`,
	})
	for line, want := range map[string]bool{
		"mkdir -p out && cmake --build out && ctest --test-dir out": true,
		"ctest -L unit && ctest -L slow":                            false,
		"ctest && ./lint":                                           false,
		"./mvnw --batch-mode verify":                                true,
		"cd bound && mvn test":                                      true,
		"cd bound && mvn verify":                                    false,
		"cd modules && mvn test":                                    false,
		"./gradlew test":                                            true,
		"./gradlew --continue check":                                false,
		"vendor/bin/phpunit":                                        false,
		"deno test $FLAGS":                                          false,
		"run-tests":                                                 false,
	} {
		if got := endsInReport(files, readSteps(files, "", line, nil).steps); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestOtherCommandsAreLeftAlone(t *testing.T) {
	root := t.TempDir()
	writeFile(t, filepath.Join(root, "package.json"), `{"scripts": {"lint": "eslint ."}}`)
	env := []string{"PATH=" + os.Getenv("PATH")}
	for _, line := range []string{"go vet ./...", "npm run lint", "ruff check .", "cargo clippy", ""} {
		w, err := Watch(check.Spec{Run: line}, root, t.TempDir(), env)
		must(t, err)
		tests, err := w.Tests()
		if w.Line != line || !slices.Equal(w.Env, env) || tests != nil || err != nil {
			t.Errorf("%q becomes %q in %q, with %v, %v", line, w.Line, w.Env, tests, err)
		}
	}
}

func FuzzSteps(f *testing.F) {
	f.Add("make test", string(scriptFiles["Makefile"].Data))
	f.Add("env A=1 xargs -0 npx jest | sh -c 'make -C'", "A = $(A)$(A)\ntest: test $(A)\n\tmake test; make test")
	f.Fuzz(func(t *testing.T, line, makefile string) {
		files := filesOf(map[string]string{"Makefile": makefile})
		steps := readSteps(files, "", line, nil).steps
		likelyRunners(files, "", steps)
		endsInReport(files, steps)
		if endsInRun(steps, nil) {
			t.Error("it ends in a run, though nothing ran")
		}
	})
}

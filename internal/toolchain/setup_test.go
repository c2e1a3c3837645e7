package toolchain_test

import (
	"testing"
	"testing/fstest"

	"github.com/tewake/tewake/internal/toolchain"
)

func TestSplitSetup(t *testing.T) {
	for _, tc := range []struct {
		manifest string
		lines    []string
		installs int
	}{
		{`{}`, []string{"npm ci --no-audit", "(cd 'web' && pnpm install --frozen-lockfile)"}, 2},
		{`{}`, []string{"npm ci", "npx prisma generate", "uv sync"}, 1},
		{`{}`, []string{"npm ci && npm run build"}, 0},
		{`{}`, []string{"npm ci\nmake"}, 0},
		{`{}`, []string{"npm install $(cat list)"}, 0},
		{`{}`, []string{"uv sync --no-editable"}, 0},
		{`{}`, []string{"python3 -m pip install -r requirements.txt 'pytest>=8'", "pip install '.[test]'"}, 1},
		{`{"scripts": {"prepare": "husky", "build": "tsc"}}`, []string{"npm ci"}, 1},
		{`{"scripts": {"prepare": "husky && tsc"}}`, []string{"npm ci"}, 0},
		{`{"scripts": {"postinstall": "patch-package"}}`, []string{"npm ci"}, 0},
		{`{"dependencies": {"kit": "file:./kit"}}`, []string{"npm ci"}, 0},
		{`not JSON`, []string{"npm ci"}, 0},
	} {
		files := fstest.MapFS{"packages/a/package.json": {Data: []byte(tc.manifest)}}
		installs, builds := toolchain.SplitSetup(tc.lines, files)
		if len(installs) != tc.installs || len(installs)+len(builds) != len(tc.lines) {
			t.Errorf("%q with %s: installs %q and builds %q", tc.lines, tc.manifest, installs, builds)
		}
	}
}

func TestRequirementsThatNameTheProjectAreInstalledEachTime(t *testing.T) {
	for requirements, want := range map[string]int{"pytest\n": 1, "pytest\r\n./libs/kit\r\n": 0} {
		files := fstest.MapFS{"requirements.txt": {Data: []byte(requirements)}}
		if installs, _ := toolchain.SplitSetup([]string{"pip install -r requirements.txt"}, files); len(installs) != want {
			t.Errorf("with %q, the installs are %q", requirements, installs)
		}
	}
}

func TestHasCode(t *testing.T) {
	for name, want := range map[string]bool{
		"main.c": true, "src/app.zig": true, "Makefile": true, "bin/script": true, "index.html": true,
		"README.md": false, "docs/設計.MD": false, "LICENSE": false, "tewake.yaml": false, ".gitignore": false, ".github/release.sh": false,
	} {
		files := fstest.MapFS{name: {Data: []byte("words\n")}}
		if name == "bin/script" {
			files[name].Data = []byte("#!/bin/sh\n")
		}
		if got := toolchain.HasCode(files); got != want {
			t.Errorf("a project of only %s: HasCode is %t", name, got)
		}
	}
}

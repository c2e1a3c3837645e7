package codex

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/proc"
)

// cacheDirs returns the build and package caches of the tools on env's PATH.
// It names no folder of installed programs, such as ~/go/bin or ~/.cargo/bin.
func cacheDirs(env []string) []string {
	get := func(name string) string { return proc.Getenv(env, name) }
	join := filepath.Join
	home := get("HOME")
	xdgCache := cmp.Or(get("XDG_CACHE_HOME"), join(home, ".cache"))
	cache := xdgCache
	config := cmp.Or(get("XDG_CONFIG_HOME"), join(home, ".config"))
	data := cmp.Or(get("XDG_DATA_HOME"), join(home, ".local/share"))
	if runtime.GOOS == "darwin" {
		cache, config = join(home, "Library/Caches"), join(home, "Library/Application Support")
		data = cmp.Or(get("XDG_DATA_HOME"), join(home, "Library"))
	}

	// What `go env -w` stored holds unless the environment says otherwise.
	stored, _ := os.ReadFile(cmp.Or(get("GOENV"), join(config, "go/env")))
	goEnv := func(name string) string {
		return cmp.Or(get(name), proc.Getenv(strings.Split(string(stored), "\n"), name))
	}
	gopath, _, _ := strings.Cut(cmp.Or(goEnv("GOPATH"), join(home, "go")), string(filepath.ListSeparator))
	cargo := cmp.Or(get("CARGO_HOME"), join(home, ".cargo"))
	gradle := cmp.Or(get("GRADLE_USER_HOME"), join(home, ".gradle"))

	caches := []struct{ tool, dir string }{
		{"go", cmp.Or(goEnv("GOCACHE"), join(cache, "go-build"))},
		{"go", cmp.Or(goEnv("GOMODCACHE"), join(gopath, "pkg/mod"))},
		{"go", join(gopath, "pkg/sumdb")},
		{"golangci-lint", cmp.Or(get("GOLANGCI_LINT_CACHE"), join(cache, "golangci-lint"))},
		{"npm", cmp.Or(get("npm_config_cache"), get("NPM_CONFIG_CACHE"), join(home, ".npm"))},
		{"pnpm", join(cmp.Or(get("PNPM_HOME"), join(data, "pnpm")), "store")},
		{"pnpm", join(cache, "pnpm")},
		{"yarn", cmp.Or(get("YARN_CACHE_FOLDER"), join(cache, "yarn"))},
		{"yarn", join(home, ".yarn/berry")},
		{"bun", cmp.Or(get("BUN_INSTALL_CACHE_DIR"), join(home, ".bun/install/cache"))},
		{"deno", cmp.Or(get("DENO_DIR"), join(cache, "deno"))},
		{"cargo", join(cargo, "registry")},
		{"cargo", join(cargo, "git")},
		{"cargo", get("CARGO_TARGET_DIR")},
		{"uv", cmp.Or(get("UV_CACHE_DIR"), join(xdgCache, "uv"))},
		{"python3", cmp.Or(get("PIP_CACHE_DIR"), join(cache, "pip"))},
		{"poetry", cmp.Or(get("POETRY_CACHE_DIR"), join(cache, "pypoetry"))},
		{"mvn", join(home, ".m2/repository")},
		{"gradle", join(gradle, "caches")},
		{"ccache", cmp.Or(get("CCACHE_DIR"), join(cache, "ccache"))},
	}
	var dirs []string
	for _, c := range caches {
		if filepath.IsAbs(c.dir) && !slices.Contains(dirs, c.dir) && installed(c.tool, env) {
			dirs = append(dirs, c.dir)
		}
	}
	return dirs
}

func installed(tool string, env []string) bool {
	_, err := proc.LookPath(tool, env)
	return err == nil
}

package toolchain

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A cache is where the tools that come with a program keep what they can fetch or build again.
type cache struct {
	program string
	folders []string
}

// Caches returns the build and package caches of the toolchains that are installed.
// It names no folder of installed programs, such as ~/go/bin or ~/.cargo/bin, and none
// that holds a tool's settings.
func Caches(getenv func(name string) string, installed func(program string) bool) []string {
	var folders []string
	for _, c := range knownCaches(getenv) {
		if !installed(c.program) {
			continue
		}
		for _, folder := range c.folders {
			if filepath.IsAbs(folder) && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

func knownCaches(getenv func(string) string) []cache {
	join := filepath.Join
	home := getenv("HOME")
	xdgCache := cmp.Or(getenv("XDG_CACHE_HOME"), join(home, ".cache"))
	caches := xdgCache
	config := cmp.Or(getenv("XDG_CONFIG_HOME"), join(home, ".config"))
	data := cmp.Or(getenv("XDG_DATA_HOME"), join(home, ".local/share"))
	if runtime.GOOS == "darwin" {
		caches = join(home, "Library/Caches")
		config = join(home, "Library/Application Support")
		data = cmp.Or(getenv("XDG_DATA_HOME"), join(home, "Library"))
	}
	goEnv := goSettings(getenv, cmp.Or(getenv("GOENV"), join(config, "go/env")))
	gopath, _, _ := strings.Cut(cmp.Or(goEnv("GOPATH"), join(home, "go")), string(filepath.ListSeparator))
	cargo := cmp.Or(getenv("CARGO_HOME"), join(home, ".cargo"))
	gradle := cmp.Or(getenv("GRADLE_USER_HOME"), join(home, ".gradle"))
	return []cache{
		{"go", []string{
			cmp.Or(goEnv("GOCACHE"), join(caches, "go-build")),
			cmp.Or(goEnv("GOMODCACHE"), join(gopath, "pkg/mod")),
			join(gopath, "pkg/sumdb"),
			cmp.Or(getenv("GOLANGCI_LINT_CACHE"), join(caches, "golangci-lint")),
		}},
		{"npm", []string{cmp.Or(getenv("npm_config_cache"), getenv("NPM_CONFIG_CACHE"), join(home, ".npm"))}},
		{"pnpm", []string{join(cmp.Or(getenv("PNPM_HOME"), join(data, "pnpm")), "store"), join(caches, "pnpm")}},
		{"yarn", []string{cmp.Or(getenv("YARN_CACHE_FOLDER"), join(caches, "yarn")), join(home, ".yarn/berry")}},
		{"bun", []string{cmp.Or(getenv("BUN_INSTALL_CACHE_DIR"), join(home, ".bun/install/cache"))}},
		{"deno", []string{cmp.Or(getenv("DENO_DIR"), join(caches, "deno"))}},
		{"cargo", []string{join(cargo, "registry"), join(cargo, "git")}},
		{"uv", []string{cmp.Or(getenv("UV_CACHE_DIR"), join(xdgCache, "uv"))}},
		{"python3", []string{cmp.Or(getenv("PIP_CACHE_DIR"), join(caches, "pip"))}},
		{"poetry", []string{cmp.Or(getenv("POETRY_CACHE_DIR"), join(caches, "pypoetry"))}},
		{"java", []string{join(home, ".m2/repository"), join(gradle, "caches")}},
		{"ccache", []string{cmp.Or(getenv("CCACHE_DIR"), join(caches, "ccache"))}},
	}
}

// goSettings returns a lookup of Go's settings. What `go env -w` stored in file holds
// unless the environment says otherwise.
func goSettings(getenv func(string) string, file string) func(name string) string {
	stored, _ := os.ReadFile(file) // most users have none
	return func(name string) string {
		for line := range strings.Lines(string(stored)) {
			if value, ok := strings.CutPrefix(strings.TrimSpace(line), name+"="); ok {
				return cmp.Or(getenv(name), value)
			}
		}
		return getenv(name)
	}
}

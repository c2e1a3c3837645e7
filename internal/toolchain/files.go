package toolchain

import (
	"path"
	"slices"
	"strings"
)

var lockFiles = []string{
	"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "deno.lock",
	"go.sum", "go.work.sum", "Cargo.lock", "uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "pylock.toml",
	"Gemfile.lock", "composer.lock", "mix.lock", "pubspec.lock", "Podfile.lock", "Package.resolved",
	"packages.lock.json", "gradle.lockfile", "flake.lock",
}

// manifests holds the names of the other files that an install reads.
var manifests = []string{
	"package.json", "pnpm-workspace.yaml", ".npmrc", ".yarnrc", ".yarnrc.yml", ".pnpmfile.cjs", "bunfig.toml", "deno.json",
	"go.mod", "go.work", "Cargo.toml", "pyproject.toml", "uv.toml", "poetry.toml", "setup.py", "setup.cfg", "Pipfile",
	".python-version", "Gemfile", "composer.json", "mix.exs", "pubspec.yaml", "Podfile",
	"Package.swift", "pom.xml", "build.gradle", "build.gradle.kts",
}

// IsLockFile reports whether file, at any depth, is one that a package manager
// writes to pin versions.
func IsLockFile(file string) bool { return slices.Contains(lockFiles, path.Base(file)) }

// AffectsSetup reports whether a change to file, at any depth, calls for the
// set-up to run again: it is a lock file, or a manifest that an install reads.
func AffectsSetup(file string) bool {
	switch path.Ext(file) {
	case ".txt":
		return strings.Contains(path.Base(file), "requirements") || path.Base(path.Dir(file)) == "requirements"
	case ".gemspec":
		return true
	}
	return IsLockFile(file) || slices.Contains(manifests, path.Base(file))
}

// named reports whether the last element of file matches one of the patterns.
func named(file string, patterns ...string) bool {
	base := path.Base(file)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if !strings.ContainsAny(pattern, "*[") {
			return pattern == base
		}
		ok, _ := path.Match(pattern, base) // the patterns are constants
		return ok
	})
}

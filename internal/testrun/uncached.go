package testrun

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Uncached returns a copy of env in which runners run every test anew, and still
// reuse what they have compiled.
func Uncached(env []string) []string {
	goflags := getenv(env, "GOFLAGS")
	if goflags == "" {
		// The variable hides what `go env -w` has stored.
		goflags = storedGoflags(env)
	}
	// Any -count turns the cache of results off. Other commands than `go test` ignore it.
	if !hasGoFlag(strings.Fields(goflags), "count") {
		env = setenv(env, "GOFLAGS", strings.TrimSpace(goflags+" -count=1"))
	}
	env = setenv(env, "TURBO_FORCE", "true")
	env = setenv(env, "NX_SKIP_NX_CACHE", "true")
	// Gradle's build cache holds the results of tests, and outlives a workspace.
	return appendenv(env, "GRADLE_OPTS", " ", "-Dorg.gradle.caching=false")
}

// storedGoflags returns the GOFLAGS in the user's Go settings. See `go help environment`.
func storedGoflags(env []string) string {
	file := getenv(env, "GOENV")
	if file == "" {
		folder := getenv(env, "XDG_CONFIG_HOME")
		switch {
		case runtime.GOOS == "darwin":
			folder = filepath.Join(getenv(env, "HOME"), "Library", "Application Support")
		case folder == "":
			folder = filepath.Join(getenv(env, "HOME"), ".config")
		}
		file = filepath.Join(folder, "go", "env")
	}
	if !filepath.IsAbs(file) { // such as "off"
		return ""
	}
	settings := readText(os.DirFS(filepath.Dir(file)), filepath.Base(file))
	return getenv(strings.Split(settings, "\n"), "GOFLAGS")
}

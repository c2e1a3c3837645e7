package proc

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/git"
)

var forgeTokens = []string{
	"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GITEA_TOKEN",
}

// Environ returns the environment for agents and checks: tewake's own, less
// forge tokens and the variables that point git at a repository.
func Environ() []string {
	return Without(git.Environ(), forgeTokens...)
}

// Without returns a copy of env that lacks the named variables. It is never nil.
func Without(env []string, names ...string) []string {
	return slices.DeleteFunc(append([]string{}, env...), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}

// Getenv returns the value that a child given env would see, or "".
func Getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// OwnPathVar names an entry that a child does not get. It holds the folders in which
// tewake finds the programs that it starts itself, in place of an earlier PATH that
// leads into a workspace.
const OwnPathVar = "TEWAKE_OWN_PATH"

// LookPath finds program on env's PATH, or on tewake's if env has none.
// Relative entries are skipped: they would run a file of the workspace.
func LookPath(program string, env []string) (string, error) {
	if strings.Contains(program, "/") {
		return program, nil
	}
	search := ""
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if name == "PATH" || name == OwnPathVar {
			search = value
		}
	}
	if search == "" {
		return exec.LookPath(program)
	}
	for _, dir := range filepath.SplitList(search) {
		if !filepath.IsAbs(dir) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path, nil
		}
	}
	return "", exec.ErrNotFound
}

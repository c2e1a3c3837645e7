package isolate

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// buildOutputs names the variables that choose one folder for a tool's builds or
// installed packages, whichever copy of a project it works on.
var buildOutputs = strings.Fields(`CARGO_TARGET_DIR CARGO_BUILD_TARGET_DIR CARGO_BUILD_BUILD_DIR UV_PROJECT_ENVIRONMENT
	TOX_WORK_DIR MIX_BUILD_ROOT MIX_BUILD_PATH MIX_DEPS_PATH COMPOSER_VENDOR_DIR SWIFTPM_BUILD_DIR`)

func isBuildOutput(name string) bool { return slices.Contains(buildOutputs, name) }

// separateOutputs gives ws its own folder for each build output that would be shared.
func separateOutputs(env *variables, ws Workspace) {
	configured := cargoOutputs(*env)
	for _, name := range buildOutputs {
		dir := cmp.Or(env.get(name), configured[name])
		if dir == "" || filepath.IsLocal(dir) || within(dir, ws.Dir) {
			continue
		}
		own := filepath.Join(ws.Private, strings.ToLower(name))
		// What is built there may be on PATH, as target/debug is.
		search := env.list("PATH")
		for i, entry := range slices.Backward(search) {
			if !within(entry, filepath.Clean(dir)) {
				continue
			}
			moved := filepath.Join(own, strings.TrimPrefix(entry, filepath.Clean(dir)))
			if name == "UV_PROJECT_ENVIRONMENT" { // it may be a prefix such as /usr/local, with other tools
				search = slices.Insert(search, i, moved)
			} else {
				search[i] = moved
			}
		}
		env.set("PATH", strings.Join(search, ":"))
		env.set(name, own)
	}
}

// cargoOutputs returns the folders that the user's Cargo settings share among all
// projects, by the variable that overrides each.
func cargoOutputs(env variables) map[string]string {
	home := cmp.Or(env.get("CARGO_HOME"), filepath.Join(env.get("HOME"), ".cargo"))
	var settings struct {
		Build struct {
			TargetDir string `toml:"target-dir"`
			BuildDir  string `toml:"build-dir"`
		} `toml:"build"`
	}
	content, err := os.ReadFile(filepath.Join(home, "config.toml"))
	if err != nil || toml.Unmarshal(content, &settings) != nil {
		return nil // Cargo will say what is wrong
	}
	shared := map[string]string{}
	for name, dir := range map[string]string{"CARGO_BUILD_TARGET_DIR": settings.Build.TargetDir, "CARGO_BUILD_BUILD_DIR": settings.Build.BuildDir} {
		// Cargo fills in {workspace-root} and {workspace-path-hash} for each copy of a project.
		if dir == "" || strings.Contains(dir, "{workspace-") {
			continue
		}
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(filepath.Dir(home), dir)
		}
		shared[name] = dir
	}
	return shared
}

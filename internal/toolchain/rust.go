package toolchain

import (
	"path"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/tewake/tewake/internal/check"
)

// detectRust does not look for clippy: rustup puts a proxy for it on PATH
// whether or not it is installed, so only running it tells.
func detectRust(f folder) recipe {
	var manifest struct {
		Workspace *struct {
			Exclude  []string `toml:"exclude"`
			Defaults []string `toml:"default-members"`
		} `toml:"workspace"`
	}
	_ = toml.Unmarshal([]byte(f.read("Cargo.toml")), &manifest) // Cargo will say what is wrong
	var r recipe
	flag := ""
	if w := manifest.Workspace; w != nil {
		// Default members often leave out crates that build only for another target.
		if w.Defaults == nil {
			flag = " --workspace"
		}
		// Cargo refuses a crate below that is neither a member, nor excluded, nor
		// a workspace with a lock file of its own.
		r.owns = func(crate folder) bool {
			return within(crate.dir, f.dir) && !crate.has("Cargo.lock") &&
				!slices.ContainsFunc(w.Exclude, func(dir string) bool { return within(crate.dir, path.Join(f.dir, dir)) })
		}
	}
	if f.installed("cargo") {
		r.test = check.Spec{Run: "cargo test" + flag, Runner: runnerCargo}
		r.lint = check.Spec{Run: "cargo clippy" + flag, Runner: runnerClippy}
	}
	return r
}

package toolchain

import (
	"path"
	"regexp"
	"slices"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/tewake/tewake/internal/check"
)

func detectRust(f folder) recipe {
	var manifest struct {
		Package struct {
			Metadata struct {
				Fuzz bool `toml:"cargo-fuzz"`
			} `toml:"metadata"`
		} `toml:"package"`
		Workspace *struct {
			Exclude  []string `toml:"exclude"`
			Defaults []string `toml:"default-members"`
		} `toml:"workspace"`
	}
	_ = toml.Unmarshal([]byte(f.read("Cargo.toml")), &manifest) // Cargo will say what is wrong
	r := recipe{
		needs:     []string{"cargo"},
		lintNeeds: []string{"cargo-clippy"},
		format:    rustFormatters(f),
		idle:      manifest.Package.Metadata.Fuzz, // its targets are for cargo-fuzz alone
	}
	flag := ""
	if w := manifest.Workspace; w != nil {
		// Default members often leave out crates that build only for another target.
		if w.Defaults == nil {
			flag = cargoWorkspace
		}
		// Cargo refuses a crate below that is neither a member, nor excluded, nor
		// a workspace with a lock file of its own.
		r.owns = func(crate folder) bool {
			return within(crate.dir, f.dir) && !crate.has("Cargo.lock") &&
				!slices.ContainsFunc(w.Exclude, func(dir string) bool { return within(crate.dir, path.Join(f.dir, dir)) })
		}
	}
	r.test = check.Spec{Run: "cargo test" + flag, Runner: runnerCargo}
	r.lint = check.Spec{Run: "cargo clippy" + flag, Runner: runnerClippy}
	return r
}

const cargoWorkspace = " --workspace"

var rustEdition = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^edition *= *["'](\d{4})["']`) })

// rustFormatters passes the edition, which rustfmt does not read from Cargo.toml.
// A workspace that names none has that of its first crate.
func rustFormatters(f folder) []check.Formatter {
	if !f.hereOrAbove("rustfmt.toml", ".rustfmt.toml") && !f.ciRuns("cargo", "fmt") {
		return nil
	}
	edition := rustEdition().FindStringSubmatch(f.read("Cargo.toml"))
	root := folder{files: f.files, dir: "."}
	for file := range f.ownFiles() {
		if edition != nil {
			break
		}
		if path.Base(file) == "Cargo.toml" {
			edition = rustEdition().FindStringSubmatch(root.read(file))
		}
	}
	run := "rustfmt"
	if edition != nil {
		run += " --edition " + edition[1]
	}
	// The files in folders below tests/ are often inputs, with line numbers that matter.
	except := append([]string{"**/tests/*/*"}, fixtureFolders...)
	return []check.Formatter{{Run: run + ` "$@"`, Files: []string{"**/*.rs"}, Except: except}}
}

package toolchain

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/check"
)

// Extend returns the checks of a commit, given those known from the commit
// before it, and those that Detect found in its files.
//
// A known check stays, so that a change can add a check but not take one away or
// narrow it. It becomes unconfigured only when its whole folder is gone.
func Extend(known, found []check.Spec, files fs.FS) []check.Spec {
	if known == nil {
		return found
	}
	checks := slices.Clone(known)
	for i, spec := range checks {
		if _, err := fs.Stat(files, cmp.Or(spec.Dir, ".")); err != nil {
			checks[i] = check.Spec{Name: spec.Name, Dir: spec.Dir}
		}
	}
	for _, spec := range found {
		checks = add(checks, spec)
	}
	return checks
}

// same goes by the command, since a name can pass to another ecosystem.
func same(a, b check.Spec) bool {
	return a.Dir == b.Dir && a.Run == b.Run && (a.Run != "" || a.Name == b.Name)
}

// add returns known with spec in it, under another name if its own is taken.
func add(known []check.Spec, spec check.Spec) []check.Spec {
	if slices.ContainsFunc(known, func(k check.Spec) bool { return same(k, spec) }) {
		return known
	}
	i := slices.IndexFunc(known, func(k check.Spec) bool { return k.Name == spec.Name })
	switch {
	case i < 0:
		return append(known, spec)
	case spec.Run == "", spec.Runner == runnerUnknown && known[i].Run != "":
		return known
	case known[i].Run == "", known[i].Runner == runnerUnknown, widens(spec, known[i]):
		known[i] = spec
		return known
	}
	spec.Name += "-" + spec.Runner
	return add(known, spec)
}

// widens reports whether spec runs all that old does: it is the same command in
// an environment, such as "uv run", or for a whole Cargo workspace.
func widens(spec, old check.Spec) bool {
	return spec.Runner == old.Runner && (strings.HasSuffix(spec.Run, " "+old.Run) || spec.Run == old.Run+cargoWorkspace)
}

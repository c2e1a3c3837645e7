package toolchain

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/check"
)

// Extend returns the checks of a commit, given those known from the commit
// before it, and those that Detect found in its files.
//
// A known check stays, so that a change can add a check but not take one away.
// It becomes unconfigured only when its whole folder is gone. The paths of each
// check hold for the change between the two commits: a new check is due, since
// its paths hold the manifest that brought it.
func Extend(known, found []check.Spec, files fs.FS) []check.Spec {
	if known == nil {
		return found
	}
	checks := slices.Clone(known)
	for i := range checks {
		spec := &checks[i]
		j := slices.IndexFunc(found, func(f check.Spec) bool { return same(*spec, f) })
		if j < 0 || spec.Paths == nil || found[j].Paths == nil {
			spec.Paths = nil
		} else {
			spec.Paths = slices.Compact(slices.Sorted(slices.Values(slices.Concat(spec.Paths, found[j].Paths))))
		}
		if j < 0 && spec.Dir != "" {
			if _, err := fs.Stat(files, spec.Dir); err != nil {
				spec.Run, spec.Runner = "", ""
			}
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

func add(known []check.Spec, spec check.Spec) []check.Spec {
	i := slices.IndexFunc(known, func(k check.Spec) bool { return k.Name == spec.Name })
	switch {
	case slices.ContainsFunc(known, func(k check.Spec) bool { return same(k, spec) }):
	case i < 0:
		known = append(known, spec)
	case known[i].Run == "":
		known[i] = spec
	case spec.Run != "" && spec.Runner != known[i].Runner: // a second toolchain took the name
		spec.Name += "-" + spec.Runner
		known = add(known, spec)
	case strings.Contains(" "+spec.Run+" ", " "+known[i].Run+" "): // a workspace came, and with it a flag
		known[i] = spec
	}
	return known
}

package toolchain

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Locked is one version of a package, as a lock file has it.
type Locked struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

func (l Locked) String() string { return l.Name + " " + l.Version }

// lockEntries holds, for each lock file but npm's, a pattern whose groups are the
// name and the version of an entry. Package managers write these files in one
// fixed layout.
var lockEntries = sync.OnceValue(func() map[string]*regexp.Regexp {
	toml := regexp.MustCompile(`(?m)^name = "([^"]+)"\nversion = "([^"]+)"`)
	return map[string]*regexp.Regexp{
		"Cargo.lock":     toml,
		"uv.lock":        toml,
		"poetry.lock":    toml,
		"yarn.lock":      regexp.MustCompile(`(?m)^"?(@?[^@\s"]+)@.*:\n  version:? "?([^"\n]+)`),
		"pnpm-lock.yaml": regexp.MustCompile(`(?m)^  '?/?(@?[^@\s']+)[@/](\d+\.[^:('\s]*)`),
		"bun.lock":       regexp.MustCompile(`(?m)^    "[^"]+": \["(@?[^@"]+)@([^"]+)"`),
		"Gemfile.lock":   regexp.MustCompile(`(?m)^    (\S+) \(([^)]+)\)$`),
		"composer.lock":  regexp.MustCompile(`(?m)^ {12}"name": "([^"]+)",\n +"version": "([^"]+)"`),
	}
})

// LockedVersions returns the versions that a lock file chooses, and reports
// whether it can read them. Go's files choose none: go.mod does.
func LockedVersions(lockFile string, content []byte) (versions []Locked, readable bool) {
	name := path.Base(lockFile)
	entry := lockEntries()[name]
	switch {
	case name == "go.sum", name == "go.work.sum", len(content) == 0:
		return nil, true
	case isNpmLock(name):
		var lock npmLock
		if json.Unmarshal(withoutMark(content), &lock) != nil {
			return nil, false
		}
		versions = lock.versions()
	case entry != nil:
		for _, match := range entry.FindAllStringSubmatch(strings.ReplaceAll(string(content), "\r\n", "\n"), -1) {
			versions = append(versions, Locked{Name: match[1], Version: match[2]})
		}
	default:
		return nil, false
	}
	slices.SortFunc(versions, func(a, b Locked) int { return strings.Compare(a.String(), b.String()) })
	return slices.Compact(versions), true
}

// VersionChange is a version that one side of a merge has chosen.
type VersionChange struct {
	Locked
	// Earlier holds the versions of the package that the side began with.
	Earlier []string `json:"earlier,omitempty"`
}

// VersionChanges returns the versions that after has and before has not.
func VersionChanges(before, after []Locked) []VersionChange {
	earlier := map[string][]string{}
	for _, locked := range before {
		earlier[locked.Name] = append(earlier[locked.Name], locked.Version)
	}
	var changes []VersionChange
	for _, locked := range after {
		if !slices.Contains(earlier[locked.Name], locked.Version) {
			changes = append(changes, VersionChange{Locked: locked, Earlier: earlier[locked.Name]})
		}
	}
	return changes
}

// UndoneIn reports whether a lock file with these versions has lost the change.
// It has not if it has moved on to a higher version, or no longer has the package.
func (c VersionChange) UndoneIn(versions []Locked) bool {
	undone := false
	for _, locked := range versions {
		if locked.Name != c.Name {
			continue
		}
		movedOn := compareVersions(locked.Version, c.Version) > 0 && !slices.Contains(c.Earlier, locked.Version)
		if locked.Version == c.Version || movedOn {
			return false
		}
		undone = true
	}
	return undone
}

var versionNumbers = regexp.MustCompile(`^v?(\d+(?:\.\d+)*)(.*)$`)

// compareVersions orders versions by their numbers. A release comes after its
// pre-releases, which is all that the schemes of all package managers agree on.
func compareVersions(a, b string) int {
	first, second := versionNumbers.FindStringSubmatch(a), versionNumbers.FindStringSubmatch(b)
	if first == nil || second == nil {
		return 0
	}
	byNumber := func(x, y string) int { return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y)) }
	order := slices.CompareFunc(strings.Split(first[1], "."), strings.Split(second[1], "."), byNumber)
	switch {
	case order != 0 || first[2] == second[2]:
		return order
	case first[2] == "":
		return 1
	case second[2] == "":
		return -1
	}
	return byNumber(first[2], second[2])
}

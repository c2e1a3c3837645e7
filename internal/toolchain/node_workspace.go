package toolchain

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/goccy/go-yaml"

	"github.com/tewake/tewake/internal/check"
)

// A nodeWorkspace is the patterns that name a workspace's members. A package
// that is no workspace has none.
type nodeWorkspace struct {
	dir      string
	Packages []string `json:"packages" yaml:"packages"`
}

// readWorkspace leaves what is malformed for the install to report.
func readWorkspace(f folder, manifest packageJSON) nodeWorkspace {
	w := nodeWorkspace{dir: f.dir}
	if f.has(pnpmWorkspace) {
		_ = yaml.Unmarshal([]byte(f.read(pnpmWorkspace)), &w)
	} else if json.Unmarshal(manifest.Workspaces, &w.Packages) != nil {
		_ = json.Unmarshal(manifest.Workspaces, &w)
	}
	// Settings also live in pnpm's file, and the root is no member of itself.
	w.Packages = slices.DeleteFunc(w.Packages, func(pattern string) bool { return path.Clean(pattern) == "." })
	return w
}

func (w nodeWorkspace) holds(dir string) bool {
	if w.dir != "." {
		var inside bool
		if dir, inside = strings.CutPrefix(dir, w.dir+"/"); !inside {
			return false
		}
	}
	held := false
	for _, pattern := range w.Packages {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if ok, _ := doublestar.Match(path.Clean(pattern), dir); ok { // a malformed one matches nothing
			if negated {
				return false
			}
			held = true
		}
	}
	return held
}

// pnpmAlone returns the flag that keeps pnpm from acting on a workspace above f
// of which f is no member, or "" if there is none.
func pnpmAlone(f folder) string {
	for root := f; !f.has(pnpmWorkspace) && root.dir != "."; {
		if root.dir = path.Dir(root.dir); root.has(pnpmWorkspace) {
			if readWorkspace(root, packageJSON{}).holds(f.dir) {
				break
			}
			return " --ignore-workspace"
		}
	}
	return ""
}

// inMembers returns the check that runs a script in each member that has it.
func (m packageManager) inMembers(script string, berry bool) check.Spec {
	// Yarn 1 stops at a member without the script, so npm stands in for it.
	run := "npm run " + script + " --workspaces --if-present"
	switch {
	case m.program == "pnpm":
		run = "pnpm --recursive --if-present run " + script
	case m.program == "bun":
		run = "bun run --filter '*' " + script
	case berry:
		run = "yarn workspaces foreach --all --verbose --exclude . run " + script
	}
	return check.Spec{Run: run, Runner: runnerMembers}
}

// reachesMembers matches a root's test script that runs the members' tests: by
// recursing, or by a runner that searches the whole tree and is given no path.
var reachesMembers = sync.OnceValue(func() *regexp.Regexp {
	const (
		inCommand = `[^;&|\n]*`
		recurses  = `\bpnpm\b` + inCommand + ` (-r|--recursive|recursive)(\s|$)|(--filter|-F)[ =]\S*\*| (--workspaces|-ws)\b|` +
			`\bworkspaces (foreach|run)\b|\b(turbo|nx|lerna|wsrun|lage|moon|rush)\s`
		searches = `(^|\s)(vitest( run)?|jest|node( -\S+)* --test|bun test)( -\S+)* *($|[;&|\n])`
	)
	return regexp.MustCompile(recurses + "|" + searches)
})

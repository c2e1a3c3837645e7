package toolchain

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tewake/tewake/internal/check"
)

// inGoMembers passes each module of a workspace to the command after it. Asking
// Go keeps the line the same when a change adds a module. The first command is
// there because a pipe hides its failure.
const inGoMembers = `go list -m >/dev/null && go list -m -f '{{.Dir}}/...' | tr '\n' '\0' | xargs -0 `

var golangciFiles = []string{".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"}

func detectGo(f folder) recipe {
	r := recipe{
		test:   check.Spec{Run: "go test ./...", Runner: runnerGo},
		lint:   check.Spec{Run: "go vet ./...", Runner: runnerGo},
		format: []check.Formatter{{Run: `gofmt -w "$@"`, Files: []string{"**/*.go"}, Except: []string{"**/testdata", "**/vendor"}}},
		needs:  []string{"go"},
	}
	if f.hereOrAbove(golangciFiles...) {
		r.lint = check.Spec{Run: "golangci-lint run", Runner: runnerGolangci}
		r.lintNeeds = []string{"golangci-lint"}
	}
	switch {
	case f.has("go.work"):
		members := goMembers(f)
		r.owns = func(member folder) bool { return slices.Contains(members, member.dir) }
		for _, spec := range []*check.Spec{&r.test, &r.lint} {
			*spec = check.Spec{Run: inGoMembers + strings.TrimSuffix(spec.Run, " ./..."), Runner: runnerGoWork}
		}
	case f.above("go.work"): // which leaves this module out, so Go would refuse it
		r.test.Run = "GOWORK=off " + r.test.Run
		r.lint.Run = "GOWORK=off " + r.lint.Run
	}
	return r
}

// goMembers returns the folders that the go.work in f uses.
func goMembers(f folder) []string {
	var dirs []string
	inBlock := false
	for line := range strings.Lines(f.read("go.work")) {
		line, _, _ = strings.Cut(line, "//")
		line = strings.TrimSpace(line)
		if inBlock {
			inBlock = line != ")"
		} else {
			rest, isUse := strings.CutPrefix(line, "use")
			if !isUse {
				continue
			}
			line = strings.TrimSpace(rest)
			inBlock = line == "("
		}
		if unquoted, err := strconv.Unquote(line); err == nil {
			line = unquoted
		}
		if line != "" && line != "(" && line != ")" {
			dirs = append(dirs, path.Join(f.dir, line))
		}
	}
	return dirs
}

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

func detectGo(f folder) recipe {
	var r recipe
	test := check.Spec{Run: "go test ./...", Runner: runnerGo}
	lint := check.Spec{Run: "go vet ./...", Runner: runnerGo}
	if f.installed("golangci-lint") {
		lint = check.Spec{Run: "golangci-lint run", Runner: runnerGolangci}
	}
	if f.has("go.work") {
		members := goFolders(f, "go.work", "use")
		r.owns = func(member folder) bool { return slices.Contains(members, member.dir) }
		for _, spec := range []*check.Spec{&test, &lint} {
			*spec = check.Spec{Run: inGoMembers + strings.TrimSuffix(spec.Run, " ./..."), Runner: runnerGoWork}
		}
	} else {
		r.uses, r.sealed = goFolders(f, "go.mod", "=>"), true
		if f.above("go.work") { // which leaves this module out, so Go would refuse it
			test.Run, lint.Run = "GOWORK=off "+test.Run, "GOWORK=off "+lint.Run
		}
	}
	if f.installed("go") {
		r.test, r.lint = test, lint
	}
	return r
}

// goFolders returns the folders that a go.mod or go.work names after a token:
// "use" or "=>".
func goFolders(f folder, name, token string) (dirs []string) {
	inBlock := false
	for line := range strings.Lines(f.read(name)) {
		line, _, _ = strings.Cut(line, "//")
		line = strings.TrimSpace(line)
		if inBlock {
			inBlock = line != ")"
		} else {
			before, after, found := strings.Cut(line, token)
			if !found || token == "use" && before != "" {
				continue
			}
			line = strings.TrimSpace(after)
			inBlock = line == "("
		}
		if unquoted, err := strconv.Unquote(line); err == nil {
			line = unquoted
		}
		// A replacement that starts otherwise is a module's path.
		if strings.HasPrefix(line, ".") || token == "use" && !slices.Contains([]string{"", "(", ")"}, line) {
			dirs = append(dirs, path.Join(f.dir, line))
		}
	}
	return dirs
}

// Package toolchain knows the conventions of languages and their tools: how a
// project is checked, what a check's output means, and which changes weaken a
// check. It runs nothing.
package toolchain

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/text"
)

// The values of check.Spec.Runner. They are stored in journals.
const (
	runnerGo       = "go"
	runnerGoWork   = "go-work"
	runnerGolangci = "golangci-lint"
	runnerCargo    = "cargo"
	runnerClippy   = "clippy"
	runnerPytest   = "pytest"
	runnerRuff     = "ruff"
	runnerNode     = "node"
	// runnerScript is a package.json script whose output cannot show that there
	// was nothing to check.
	runnerScript = "script"
	// runnerMembers runs a script in each member of a workspace that has it.
	runnerMembers = "members"
)

// Detect works out the set-up and checks of every project in files. No text of
// theirs gets into a command unless it is a plain name or a quoted folder.
//
// In each folder, the first ecosystem that has tests gives "test" and "lint",
// and each other a pair such as "test-go". Below the root, names end in the
// folder, as in "test:web". A check whose script or tool is missing has an
// empty Run.
//
// Paths cover only what is in files. See Extend for a change between commits.
func Detect(files fs.FS, installed func(program string) bool) check.Suite {
	s := newSurvey(files, installed)
	if len(s.projects) == 0 && !s.incomplete {
		return check.Suite{Checks: []check.Spec{{Name: "test"}, {Name: "lint"}}}
	}
	var suite check.Suite
	sources := s.sources()
	for rest := s.projects; len(rest) > 0; {
		n := slices.IndexFunc(rest, func(p *project) bool { return p.dir != rest[0].dir })
		if n < 0 {
			n = len(rest)
		}
		neighbours := rest[:n]
		rest = rest[n:]

		main := max(0, slices.IndexFunc(neighbours, func(p *project) bool { return p.test.Run != "" }))
		suite.Checks = append(suite.Checks, neighbours[main].checks("", s.paths(neighbours[main], sources))...)
		for i, p := range neighbours {
			if i != main {
				suite.Checks = append(suite.Checks, p.checks("-"+p.ecosystem.name, s.paths(p, sources))...)
			}
			if p.setup != "" {
				suite.Setup = append(suite.Setup, p.fromRoot(p.setup))
			}
			for _, formatter := range p.format {
				if p.dir != "." {
					formatter.Dir = p.dir
				}
				suite.Format = append(suite.Format, formatter)
			}
			suite.Needs = text.Union(suite.Needs, p.needs)
		}
	}
	if s.incomplete {
		suite.Checks = append(suite.Checks, check.Spec{Name: "other-projects"})
	}
	return suite
}

func (p *project) checks(suffix string, paths []string) []check.Spec {
	specs := []check.Spec{p.test, p.lint}
	specs[0].Name, specs[1].Name = "test", "lint"
	if p.memberTests.Run != "" {
		specs = append(specs, p.memberTests)
		specs[2].Name = "test-members"
	}
	for i := range specs {
		spec := &specs[i]
		spec.Name, spec.Paths = spec.Name+suffix, paths
		if p.dir != "." {
			spec.Name, spec.Dir = spec.Name+":"+label(p.dir), p.dir
		}
	}
	return specs
}

// label stands for dir in a check's name, which is also the name of a file.
// Different folders get different labels.
func label(dir string) string {
	const most = 32
	plain := strings.Map(func(r rune) rune {
		switch {
		case r == '/':
			return '.'
		case r == '-', '0' <= r && r <= '9', 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z':
			return r
		}
		return '_'
	}, dir)
	if len(plain) <= most && strings.ReplaceAll(plain, ".", "/") == dir {
		return plain
	}
	return cmp.Or(strings.Trim(plain[max(0, len(plain)-most):], "_."), "folder") + "-" + text.Digest(dir)[:6]
}

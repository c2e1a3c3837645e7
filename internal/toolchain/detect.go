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

// Given is what the user configured of a suite.
type Given struct {
	check.Suite
	HasSetup, HasChecks, HasFormat bool
	// TestCommand, if set, becomes the check "test" of a commit in which no test is detected.
	TestCommand string
}

// Detect returns the suite of the last of commits: what is given, and the rest as
// the files of its projects say. The earlier commits are its past, oldest first, and
// their checks stay as Extend says. No text of theirs gets into a command unless it
// is a plain name or quoted.
//
// In each folder, the first toolchain that has tests gives "test" and "lint",
// and each other a pair such as "test-go". Below the root, names end in the
// folder, as in "test:web". A check for which the project has no command has an
// empty Run. No detected check has Paths, since a project can read any file.
//
// Needs names the programs of the set-up and the checks in the result. It leaves
// out those of formatters, on which no verdict depends.
func Detect(given Given, commits ...fs.FS) check.Suite {
	suite := given.Suite
	var last detection
	checkNeeds := map[command][]string{}
	for _, files := range commits {
		last = detectIn(files)
		if given.HasChecks {
			continue
		}
		suite.Checks = Extend(suite.Checks, withTestCommand(last.checks, given.TestCommand), files)
		for line, programs := range last.checkNeeds {
			checkNeeds[line] = text.Union(checkNeeds[line], programs)
		}
	}
	if !given.HasChecks && len(commits) == 0 {
		suite.Checks = noChecks()
	}
	if !given.HasSetup {
		suite.Setup = last.setup
		suite.Needs = last.setupNeeds
	}
	// The user's own set-up may install what the checks need.
	if given.HasSetup && len(suite.Setup) > 0 {
		suite.Needs = programsOf(suite.Setup[0])
	} else {
		for _, spec := range suite.Checks {
			needs, detected := checkNeeds[command{spec.Dir, spec.Run}]
			if !detected {
				needs = programsOf(spec.Run)
			}
			suite.Needs = text.Union(suite.Needs, needs)
		}
	}
	if !given.HasFormat {
		suite.Format = last.format
	}
	return suite
}

// withTestCommand returns checks with line as the check "test", unless they have tests.
func withTestCommand(checks []check.Spec, line string) []check.Spec {
	if line == "" || (check.Suite{Checks: checks}).HasTests() {
		return checks
	}
	others := slices.DeleteFunc(slices.Clone(checks), func(spec check.Spec) bool { return spec.Name == "test" })
	return append([]check.Spec{{Name: "test", Run: line}}, others...)
}

// programsOf returns what a line of the user's is certain to need on PATH.
func programsOf(line string) []string {
	if program := Program(line); program != "" {
		return []string{program}
	}
	return nil
}

// A command is a check without its name, which can pass to another toolchain.
type command struct{ dir, run string }

// A detection is what was found in one commit.
type detection struct {
	setup      []string
	setupNeeds []string
	checks     []check.Spec
	checkNeeds map[command][]string
	format     []check.Formatter
}

func noChecks() []check.Spec { return []check.Spec{{Name: "test"}, {Name: "lint"}} }

func detectIn(files fs.FS) detection {
	found := detection{checkNeeds: map[command][]string{}}
	var builds []string
	for _, neighbours := range survey(files) {
		main := neighbours[max(0, slices.IndexFunc(neighbours, (*project).tested))]
		found.addChecks(main, "")
		for _, p := range neighbours {
			if p != main {
				found.addChecks(p, "-"+p.ecosystem.name)
			}
			if p.setup != "" {
				found.setup = append(found.setup, p.fromRoot(p.setup))
			}
			if p.build != "" {
				builds = append(builds, p.fromRoot(p.build))
			}
			if p.setup != "" || p.build != "" {
				found.setupNeeds = text.Union(found.setupNeeds, p.needs)
			}
			for _, formatter := range p.format {
				formatter.Dir = p.checkDir()
				found.format = append(found.format, formatter)
			}
		}
	}
	found.setup = append(found.setup, builds...)
	if len(found.checks) == 0 {
		found.checks = noChecks()
	}
	return found
}

// addChecks names the checks of p and adds them. Only the main toolchain of a
// folder, which has no suffix, also shows the checks that it lacks.
func (d *detection) addChecks(p *project, suffix string) {
	add := func(name string, spec check.Spec, needs []string) {
		if spec.Run == "" && suffix != "" {
			return
		}
		spec.Name = name + suffix
		spec.Dir = p.checkDir()
		if spec.Dir != "" {
			spec.Name += ":" + label(spec.Dir)
		}
		d.checks = append(d.checks, spec)
		if spec.Run != "" && spec.Runner != runnerUnknown {
			d.checkNeeds[command{spec.Dir, spec.Run}] = needs
		}
	}
	add("test", p.test, slices.Concat(p.needs, p.testNeeds))
	add("lint", p.lint, slices.Concat(p.needs, p.lintNeeds))
	if p.memberTests.Run != "" {
		add("test-members", p.memberTests, p.needs)
	}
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

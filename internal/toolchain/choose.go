package toolchain

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/check"
)

// choose settles which test commands stand where the toolchains of one folder
// may be several ways to run the same tests. The aim is the command that the
// project's CI runs:
//
//   - A command with ciWords gives way to another if the project has CI files and
//     none of them runs it. Below the root it does so even alone, since such a
//     folder is often a copy of someone else's library.
//   - Of the task runners that are left, the first stands.
//   - Its target takes the place of a single toolchain's test command. Beside
//     several it is one more check, since it may cover only one of them.
func choose(neighbours []*project) {
	standing := func() []*project {
		return slices.DeleteFunc(slices.Clone(neighbours), func(p *project) bool { return !p.tested() })
	}
	for _, p := range slices.Backward(standing()) {
		doubtful := len(standing()) > 1 || p.dir != "."
		if doubtful && (p.lastResort || p.ciWords != nil && p.ciAvoids(p.ciWords...)) {
			p.withdraw()
		}
	}

	var runner *project
	var others []*project
	for _, p := range standing() {
		switch {
		case !p.ecosystem.runsTasks:
			others = append(others, p)
		case runner == nil:
			runner = p
		default:
			p.withdraw()
		}
	}
	if runner == nil {
		return
	}
	for _, p := range neighbours {
		if p != runner {
			p.idle = false // the target may need its set-up
		}
	}
	if slices.ContainsFunc(neighbours, func(p *project) bool { return !p.ecosystem.runsTasks && p.lint.Run != "" }) {
		runner.lint = check.Spec{}
	}
	if len(others) == 1 {
		runner.standFor(others[0])
	}
}

// standFor gives p, a task runner, the checks "test" and "lint" of the folder. The
// other project keeps its set-up and its formatters.
func (p *project) standFor(other *project) {
	if other.lint.Run != "" {
		p.lint = other.lint
		p.lintNeeds = slices.Concat(other.needs, other.lintNeeds)
	}
	other.test = check.Spec{}
	other.lint = check.Spec{}
}

func (p *project) withdraw() {
	p.test = check.Spec{}
	p.lint = check.Spec{}
	p.idle = true
}

// ciFiles holds patterns for the files that say what CI runs.
var ciFiles = []string{
	".github/workflows/*.yml", ".github/workflows/*.yaml", ".gitlab-ci.yml", ".gitea/workflows/*.y*ml", ".forgejo/workflows/*.y*ml",
	".circleci/config.yml", ".travis.yml", "azure-pipelines.yml", "bitbucket-pipelines.yml", "Jenkinsfile",
}

// ci reports whether the repository has CI files, and whether a line of one holds
// the words in that order.
func (f folder) ci(words ...string) (exists, runs bool) {
	root := folder{files: f.files, dir: "."}
	for _, pattern := range ciFiles {
		names, _ := fs.Glob(f.files, pattern) // the patterns are constants
		for _, name := range names {
			exists = true
			for line := range strings.Lines(root.read(name)) {
				line, _, _ = strings.Cut(line, "#")
				if holdsInOrder(scriptWords(line), words) {
					return true, true
				}
			}
		}
	}
	return exists, false
}

// ciRuns reports whether a line of a CI file holds the words in that order.
func (f folder) ciRuns(words ...string) bool {
	_, runs := f.ci(words...)
	return runs
}

// ciAvoids reports whether the repository has CI files, and none runs the words.
func (f folder) ciAvoids(words ...string) bool {
	exists, runs := f.ci(words...)
	return exists && !runs
}

func holdsInOrder(line, words []string) bool {
	for _, word := range line {
		if len(words) > 0 && word == words[0] {
			words = words[1:]
		}
	}
	return len(words) == 0
}

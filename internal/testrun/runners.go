package testrun

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// A runner is a test runner that has a hook. The hooks use these names too.
type runner string

const (
	goTest    runner = "go"
	cargoTest runner = "cargo"
	pytest    runner = "pytest"
	nodeTest  runner = "node"
	jest      runner = "jest"
	vitest    runner = "vitest"
	mocha     runner = "mocha"
)

var languages = []struct {
	manifests []string
	runners   []runner
}{
	{[]string{"go.mod"}, []runner{goTest}},
	{[]string{"Cargo.toml"}, []runner{cargoTest}},
	{[]string{"pyproject.toml", "setup.py", "pytest.ini", "conftest.py", "requirements.txt"}, []runner{pytest}},
	{[]string{"package.json"}, []runner{nodeTest, jest, vitest, mocha}},
}

func (r runner) reportsInOutput() bool { return r == goTest || r == cargoTest }

// runnerOf returns the runner that a command starts, if it starts one, and the
// arguments that its hook will see.
func runnerOf(words []string) (runner, []string) {
	program, args := path.Base(words[0]), words[1:]
	switch {
	case program == "go" && len(args) > 0 && args[0] == "test":
		return goTest, args
	case program == "cargo" && slices.Contains(args[:min(2, len(args))], "test"):
		return cargoTest, args
	case program == "pytest" || program == "py.test":
		return pytest, args
	case strings.HasPrefix(program, "python") && slices.Contains(args, "-m"):
		module := args[slices.Index(args, "-m")+1:]
		if len(module) > 0 && module[0] == "pytest" {
			return pytest, module[1:]
		}
	case program == "node" && slices.Contains(args, "--test"):
		return nodeTest, args
	case program == "node":
		// As in `node --experimental-vm-modules node_modules/jest/bin/jest.js`.
		script := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
		if script >= 0 && strings.Contains(args[script], "node_modules/") {
			return runnerOf(args[script:])
		}
	}
	switch name := runner(strings.TrimPrefix(strings.TrimSuffix(program, path.Ext(program)), "_")); name {
	case jest, vitest, mocha:
		return name, args
	}
	return "", nil
}

// likelyRunners returns the runners that the steps may start. For a step that was
// not understood, those are the runners of the languages in dir or just below it.
func likelyRunners(files fs.FS, dir string, steps []step) []runner {
	likely := namedRunners(steps)
	if !slices.ContainsFunc(steps, func(s step) bool { return s.opaque }) {
		return likely
	}
	dir = path.Clean(dir)
	folders := []string{dir}
	entries, _ := fs.ReadDir(files, dir) // the check will fail if it is missing
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, path.Join(dir, entry.Name()))
		}
	}
	for _, language := range languages {
		for _, name := range language.manifests {
			if slices.ContainsFunc(folders, func(folder string) bool { return exists(files, path.Join(folder, name)) }) {
				likely = append(likely, language.runners...)
				break
			}
		}
	}
	return likely
}

// namedRunners returns the runners that the steps name. One may be the argument of
// another program, as in `nyc mocha`.
func namedRunners(steps []step) []runner {
	var named []runner
	for _, s := range steps {
		for i := range s.words {
			if r, _ := runnerOf(s.words[i:]); r != "" {
				named = append(named, r)
			}
		}
	}
	return named
}

// endsInRun reports whether the last of the steps is a runner that was seen to
// run. Then the steps before it did not stop the command, and the command's
// exit code is that runner's.
func endsInRun(steps []step, runs []*run) bool {
	if len(steps) == 0 {
		return false
	}
	last := steps[len(steps)-1]
	if last.opaque {
		return false
	}
	kind, args := runnerOf(last.words)
	expected := 0
	for _, s := range steps {
		if s.opaque {
			// Its runs could pass for the last step's, unless that step is known exactly.
			if slices.ContainsFunc(args, isPattern) {
				return false
			}
		} else if r, _ := runnerOf(s.words); r != "" {
			expected++
		}
	}
	return len(runs) >= expected && slices.ContainsFunc(runs, func(r *run) bool {
		return r.runner == kind && r.dir == last.dir && argsMatch(args, r.args)
	})
}

// isPattern reports whether the shell may turn a word into others.
func isPattern(word string) bool { return strings.ContainsAny(word, "*?[{~"+unknown) }

// argsMatch reports whether a shell could have made actual of the words.
func argsMatch(words, actual []string) bool {
	if !slices.ContainsFunc(words, isPattern) {
		return slices.Equal(words, actual)
	}
	for _, word := range words {
		if isPattern(word) {
			continue
		}
		i := slices.Index(actual, word)
		if i < 0 {
			return false
		}
		actual = actual[i+1:]
	}
	return true
}

package toolchain

import (
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// installers holds the commands whose outcome depends only on manifests and lock files.
var installers = []string{
	"npm ci", "npm install", "pnpm install", "yarn install", "bun install", "deno install",
	"go mod download", "cargo fetch", "uv sync", "poetry install", "bundle install", "composer install",
	"mix deps.get", "dart pub get", "flutter pub get", "swift package resolve",
	"pip install", "pip3 install", "python -m pip install", "python3 -m pip install", "uv pip install",
}

// dependencyFolders holds the names of the folders that those commands fill.
var dependencyFolders = []string{
	"node_modules", "bower_components", ".yarn", ".pnp.cjs", ".pnp.loader.mjs", ".husky",
	".venv", "venv", "*.egg-info", "vendor", ".bundle", "deps", ".dart_tool", "Pods",
}

// HoldsDependencies reports whether an ignored path is, or lies in, a place where
// package managers put what they install.
func HoldsDependencies(ignored string) bool {
	return slices.ContainsFunc(strings.Split(ignored, "/"), func(name string) bool { return named(name, dependencyFolders...) })
}

// SplitSetup divides a set-up in two. installs are its first lines, which only
// install dependencies and so need not run again until AffectsSetup says so.
// builds are the rest, which may make something from the project's own code.
func SplitSetup(lines []string, files fs.FS) (installs, builds []string) {
	n := slices.IndexFunc(lines, func(line string) bool { return !onlyInstalls(line) })
	if n < 0 {
		n = len(lines)
	}
	if n > 0 && buildsOnInstall(files) {
		n = 0
	}
	return lines[:n], lines[n:]
}

// onlyInstalls reports whether each command of a line is an installer, or changes the folder.
func onlyInstalls(line string) bool {
	isOperator := func(r rune) bool { return strings.ContainsRune("&|;()`\n", r) }
	for command := range strings.FieldsFuncSeq(line, isOperator) {
		command = strings.TrimSpace(command) + " "
		begins := func(words string) bool { return strings.HasPrefix(command, words+" ") }
		installs := slices.ContainsFunc(installers, begins) && !slices.ContainsFunc(strings.Fields(command), installsOwnCode)
		if !installs && !begins("cd") && command != " " {
			return false
		}
	}
	return true
}

// installsOwnCode reports whether an installer's argument, or a word in a file of
// requirements, makes it copy or build code of the repository.
func installsOwnCode(word string) bool {
	word = strings.Trim(word, `'"`)
	isFolder := strings.HasPrefix(word, ".") || strings.HasSuffix(word, "/") || strings.HasPrefix(word, "file:")
	return isFolder || word == "--no-editable" || word == "--reinstall-package"
}

// installScripts holds the scripts that npm, Composer and their like run when they install.
var installScripts = []string{
	"preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare", "post-install-cmd", "post-autoload-dump",
}

// hookInstallers holds the values of such a script that only install git hooks.
var hookInstallers = []string{"husky", "husky install", "simple-git-hooks", "lefthook install"}

// buildsOnInstall reports whether installing may run or copy the project's own code.
func buildsOnInstall(files fs.FS) (builds bool) {
	_ = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error { // what cannot be listed is not installed either
		switch {
		case !AffectsSetup(name) || isAside(path.Dir(name)):
		case named(name, "package.json", "composer.json"):
			builds = manifestBuilds(files, name)
		case named(name, "uv.lock", "poetry.lock"):
			lock, err := fs.ReadFile(files, name)
			builds = err != nil || strings.Contains(string(lock), `{ directory = "`) || strings.Contains(string(lock), `type = "directory"`)
		case path.Ext(name) == ".txt":
			requirements, err := fs.ReadFile(files, name)
			builds = err != nil || slices.ContainsFunc(strings.Fields(string(requirements)), installsOwnCode)
		}
		if builds {
			return fs.SkipAll
		}
		return nil
	})
	return builds
}

func manifestBuilds(files fs.FS, name string) bool {
	content, err := fs.ReadFile(files, name)
	if err != nil {
		return true
	}
	var manifest struct{ Scripts map[string]json.RawMessage }
	// Some managers install a copy of a dependency that is a folder of the project.
	if json.Unmarshal(content, &manifest) != nil || strings.Contains(string(content), `"file:`) {
		return true
	}
	return slices.ContainsFunc(installScripts, func(script string) bool {
		value, ok := manifest.Scripts[script]
		return ok && !slices.Contains(hookInstallers, strings.Trim(string(value), `"`))
	})
}

// shellWords holds the first words of a line that name no program on PATH.
var shellWords = strings.Fields(". : ! case cd command echo eval exec exit export false for if set source test trap true ulimit umask unset until while")

// Program returns the first word of a shell line if that plainly names a program
// on PATH, and otherwise "".
func Program(line string) string {
	words := strings.Fields(line)
	if len(words) == 0 || slices.Contains(shellWords, words[0]) || strings.ContainsAny(words[0], "/=$([{'\"#;&|<>`") {
		return ""
	}
	return words[0]
}

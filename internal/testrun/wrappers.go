package testrun

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
)

// launchers start the command that follows them, and exit as it does.
var launchers = [][]string{
	{"exec"}, {"env"}, {"time"}, {"cross-env"}, {"xargs"}, {"npx"}, {"pnpm", "exec"}, {"yarn", "exec"}, {"npm", "exec"},
	{"uv", "run"}, {"poetry", "run"}, {"pdm", "run"}, {"pipenv", "run"}, {"bundle", "exec"}, {"composer", "exec"},
}

// scriptRunners run commands that are written down where this package does not read.
var scriptRunners = []string{
	"just", "task", "mise", "rake", "turbo", "nx", "lerna", "run-s", "run-p", "npm-run-all", "concurrently", "eval", "source", ".",
}

// command adds the steps of one command.
func (r *stepReader) command(sh shell, words []string) {
	program := path.Base(words[0])
	if launched := afterLauncher(words); launched != nil {
		if program == "xargs" {
			launched = append(slices.Clone(launched), unknown)
		}
		r.command(sh, launched)
		return
	}
	kind, _ := runnerOf(words)
	switch {
	case kind != "" || isReporter(words) || isInstalledTool(words):
	case program == "npm" || program == "pnpm" || program == "yarn" || program == "bun":
		r.packageScript(sh, program, words[1:])
		return
	case program == "composer":
		r.composerScript(sh, words[1:])
		return
	case program == "make" || program == "gmake":
		r.make(sh, words[1:])
		return
	case program == "sh" || program == "bash":
		r.shellCommand(sh, words[1:])
		return
	case strings.Contains(program, unknown) || slices.Contains(scriptRunners, program):
		r.giveUp()
		return
	case strings.Contains(words[0], "/"):
		source := readText(r.files, join(sh.dir, words[0]))
		interpreter, _, _ := strings.Cut(source, "\n")
		if strings.HasPrefix(interpreter, "#!") && strings.Contains(interpreter, "sh") {
			r.script(sh, source)
		} else {
			r.giveUp()
		}
		return
	}
	r.steps = append(r.steps, step{dir: sh.dir, words: words})
}

// isInstalledTool reports whether a command that looks like a script of the project
// is a program of its virtualenv or its node_modules, or activates that virtualenv.
func isInstalledTool(words []string) bool {
	if len(words) == 2 && (words[0] == "." || words[0] == "source") {
		return strings.HasSuffix(words[1], "/bin/activate")
	}
	return strings.Contains(words[0], "venv/bin/") || strings.Contains(words[0], "node_modules/.bin/")
}

// afterLauncher returns the command that a launcher starts, or nil if words are no such thing.
func afterLauncher(words []string) []string {
	for _, launcher := range launchers {
		if len(words) <= len(launcher) || !slices.Equal(words[:len(launcher)], launcher) {
			continue
		}
		rest := words[len(launcher):]
		// An option may have a value, as in `uv run --group test pytest`.
		for len(rest) > 1 && (strings.HasPrefix(rest[0], "-") || strings.Contains(rest[0], "=")) {
			hasValue := len(rest) > 2 && slices.Contains([]string{"--group", "--extra", "--with", "--python"}, rest[0])
			rest = rest[1:]
			if hasValue {
				rest = rest[1:]
			}
		}
		return rest
	}
	return nil
}

// shellCommand reads `sh -c SCRIPT` and `sh FILE`.
func (r *stepReader) shellCommand(sh shell, args []string) {
	source := ""
	switch {
	case len(args) == 0:
	case !strings.HasPrefix(args[0], "-"):
		source = readText(r.files, join(sh.dir, args[0]))
	case len(args) > 1 && strings.HasSuffix(args[0], "c"):
		source = args[1]
	}
	if source == "" {
		r.giveUp()
		return
	}
	r.script(sh, source)
}

// packageScript reads `npm test`, `pnpm run NAME` and the like.
func (r *stepReader) packageScript(sh shell, manager string, args []string) {
	var manifest struct {
		Scripts map[string]string `json:"scripts"`
	}
	err := json.Unmarshal([]byte(readText(r.files, path.Join(sh.dir, "package.json"))), &manifest)
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--silent" || arg == "-s" })
	saysRun := len(args) > 0 && (args[0] == "run" || args[0] == "run-script")
	if saysRun {
		args = args[1:]
	}
	// `bun test` is a runner of its own, and not the script of that name.
	if err != nil || len(args) == 0 || manager == "bun" && !saysRun {
		r.giveUp()
		return
	}
	name, extra := args[0], args[1:]
	script, isScript := manifest.Scripts[name]
	if kind, _ := runnerOf(args); !isScript && kind != "" {
		r.command(sh, args) // as in `yarn jest`
		return
	}
	switch {
	case !isScript, manager == "npm" && len(extra) > 0 && extra[0] != "--": // npm's own options, such as --workspaces
		r.giveUp()
		return
	case len(extra) > 0 && extra[0] == "--" && manager != "pnpm":
		extra = extra[1:]
	}
	for _, source := range []string{manifest.Scripts["pre"+name], script + " " + quote(extra...), manifest.Scripts["post"+name]} {
		r.script(sh, source)
	}
}

// composerScript reads `composer test` and `composer run-script NAME`.
func (r *stepReader) composerScript(sh shell, args []string) {
	var manifest struct {
		Scripts map[string]json.RawMessage `json:"scripts"`
	}
	_ = json.Unmarshal([]byte(readText(r.files, path.Join(sh.dir, "composer.json"))), &manifest) // then it has no scripts
	name := slices.IndexFunc(args, func(arg string) bool { return arg != "run" && arg != "run-script" && !strings.HasPrefix(arg, "-") })
	var script string
	if name < 0 || json.Unmarshal(manifest.Scripts[args[name]], &script) != nil { // it may be a list
		r.giveUp()
		return
	}
	r.script(sh, script+" "+quote(args[name+1:]...))
}

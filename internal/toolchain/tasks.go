package toolchain

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/goccy/go-yaml"
	"github.com/pelletier/go-toml/v2"

	"github.com/tewake/tewake/internal/check"
)

// Each list is in the order in which its program looks for the files.
var (
	makefiles = []string{"GNUmakefile", "makefile", "Makefile"}
	justfiles = []string{"justfile", "Justfile", ".justfile"}
	miseFiles = []string{"mise.toml", ".mise.toml"}
	taskfiles = []string{
		"Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml",
		"Taskfile.dist.yml", "taskfile.dist.yml", "Taskfile.dist.yaml", "taskfile.dist.yaml",
	}
)

// taskRecipe returns the recipe of a task runner that starts a target with the
// command start, given which targets the project has.
func taskRecipe(f folder, start string, has func(target string) bool) recipe {
	if !has("test") {
		return recipe{idle: true}
	}
	program, _, _ := strings.Cut(start, " ")
	r := recipe{
		test:    check.Spec{Run: start + " test", Runner: runnerTasks},
		needs:   []string{program},
		ciWords: []string{program, "test"},
	}
	if has("lint") && !f.ciAvoids(program, "lint") {
		r.lint = check.Spec{Run: start + " lint", Runner: runnerScript}
	}
	return r
}

// justRecipe matches the head of a recipe that needs no argument, or an alias.
var justRecipe = sync.OnceValue(func() *regexp.Regexp {
	const optionalParameter = `\*\$?[\w-]+|[+*]?\$?[\w-]+ *= *(?:'[^']*'|"[^"]*"|\([^)]*\)|[\w-]+)`
	return regexp.MustCompile(`(?m)^(?:@?([\w-]+)(?: +(?:` + optionalParameter + `))* *:(?:[^=]|$)|alias +([\w-]+) *:=)`)
})

func detectJust(f folder) recipe {
	var names []string
	for _, match := range justRecipe().FindAllStringSubmatch(f.read(f.first(justfiles...)), -1) {
		names = append(names, match[1]+match[2])
	}
	return taskRecipe(f, "just", func(target string) bool { return slices.Contains(names, target) })
}

// detectTask forces its tasks, since Task skips one whose listed sources are
// unchanged, whatever else has changed.
func detectTask(f folder) recipe {
	var taskfile struct {
		Tasks map[string]yaml.RawMessage `yaml:"tasks"`
	}
	_ = yaml.Unmarshal([]byte(f.read(f.first(taskfiles...))), &taskfile) // a malformed file has no tasks
	return taskRecipe(f, "task --force", func(target string) bool { return taskfile.Tasks[target] != nil })
}

// detectMise forces its tasks for the same reason as detectTask.
func detectMise(f folder) recipe {
	var settings struct {
		Tasks map[string]any `toml:"tasks"` // a line, a list of lines, or a table
	}
	_ = toml.Unmarshal([]byte(f.read(f.first(miseFiles...))), &settings) // a malformed file has no tasks
	return taskRecipe(f, "mise run --force", func(target string) bool {
		script := f.first("mise-tasks/"+target, ".mise-tasks/"+target, "mise/tasks/"+target, ".mise/tasks/"+target)
		return settings.Tasks[target] != nil || script != ""
	})
}

func detectMake(f folder) recipe {
	if f.above(makefiles...) { // which may have to call it, with variables of its own
		return recipe{idle: true}
	}
	rules := readMakefile(f)
	runs := func(target string) bool { return rules.runsCommands(f, target) }
	if runs("test") || !runs("check") {
		r := taskRecipe(f, "make", runs)
		if runs("test") && f.holds("test") && !rules.isPhony("test") {
			// Otherwise the times of files decide whether Make takes the folder for the finished target.
			r.test.Run = "make -B test"
		}
		return r
	}
	// GNU projects call their tests "check", but beside another toolchain's tests
	// that target is often only a linter.
	return recipe{test: check.Spec{Run: "make check", Runner: runnerTasks}, needs: []string{"make"}, lastResort: true}
}

// A makeRule is what a Makefile says about one target.
type makeRule struct {
	prerequisites []string
	commands      string
}

type makeRules map[string]*makeRule

// readMakefile returns the rules of f's Makefile, and of the files that it
// includes by a plain path.
func readMakefile(f folder) makeRules {
	rules := makeRules{}
	names := []string{f.first(makefiles...)}
	for i := 0; i < len(names); i++ {
		for _, included := range rules.add(f.read(names[i])) {
			if !slices.Contains(names, included) && f.has(included) {
				names = append(names, included)
			}
		}
	}
	return rules
}

// add takes in the rules of one file, and returns the files that it includes.
func (rules makeRules) add(content string) (includes []string) {
	var current []string
	inDefine := false
	for line := range strings.Lines(strings.ReplaceAll(content, "\\\n", " ")) {
		if strings.HasPrefix(line, "\t") {
			for _, target := range current {
				rules[target].commands += line
			}
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		head, inlineCommand, _ := strings.Cut(line, ";")
		targets, prerequisites, hasColon := strings.Cut(head, ":")
		switch {
		case len(words) == 0:
		case inDefine || words[0] == "define":
			inDefine = words[0] != "endef"
			current = nil
		case words[0] == "include" || words[0] == "-include":
			includes = append(includes, words[1:]...)
		case hasColon && !strings.Contains(head, "="): // with "=", the line sets a variable
			current = strings.Fields(targets)
			for _, target := range current {
				if rules[target] == nil {
					rules[target] = &makeRule{}
				}
				rules[target].prerequisites = append(rules[target].prerequisites, strings.Fields(strings.TrimPrefix(prerequisites, ":"))...)
				rules[target].commands += inlineCommand
			}
		}
	}
	return includes
}

func (rules makeRules) isPhony(target string) bool {
	phony := rules[".PHONY"]
	return phony != nil && slices.Contains(phony.prerequisites, target)
}

// runsCommands reports whether making target does more than find or compile a file
// of that name.
func (rules makeRules) runsCommands(f folder, target string) bool {
	rule := rules[target]
	if rule == nil || rule.commands == "" && len(rule.prerequisites) == 0 {
		return false
	}
	if rules.isPhony(target) {
		return true
	}
	if len(rule.prerequisites) == 0 && f.holds(target) {
		return false // Make takes the file or folder for the target, and does nothing
	}
	linksTarget := holdsInOrder(strings.Fields(rule.commands), []string{"-o", "$@"}) || strings.Contains(rule.commands+" ", "-o "+target+" ") ||
		strings.Contains(rule.commands, "-o "+target+"\n")
	linksImplicitly := rule.commands == "" && slices.ContainsFunc(rule.prerequisites, func(file string) bool {
		return path.Ext(file) != "" && strings.TrimSuffix(file, path.Ext(file)) == target
	})
	startsTarget := strings.Contains(rule.commands, "./$@") || slices.Contains(scriptWords(strings.ReplaceAll(rule.commands, "@./", "./")), "./"+target)
	return startsTarget || !linksTarget && !linksImplicitly
}

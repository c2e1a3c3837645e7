package testrun

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A makefile is as much of a Makefile as can be read without running anything.
type makefile struct {
	variables map[string]string
	rules     map[string]*makeRule
	first     string // the target that make builds when it is given none
	// unordered means that make may go on after a failure, or run recipes at once.
	unordered bool
	// oneShell means that the lines of a recipe are one script.
	oneShell bool
	// includes means that other files may give its targets more prerequisites.
	includes bool
}

type makeRule struct {
	prerequisites []string
	recipe        []string
	// doubtful means that the rule depends on a condition, or has several recipes.
	doubtful bool
}

var (
	makeAssignment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?:export|override)\s+)*([\w.-]+)\s*(:*=|\?=|\+=|!=)\s*(.*)$`)
	})
	makeReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(\([^()]*\)|\{[^{}]*\}|[^({])`) })
	// makeUnordered matches the flags -j, -k and -i.
	makeUnordered = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|\s)(-?[a-zA-Z]*[jki]|--(jobs|keep|ignore))`) })
)

// make reads `make TARGET...`.
func (r *stepReader) make(sh shell, args []string) {
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-s" || arg == "--no-print-directory" })
	if len(args) > 1 && args[0] == "-C" {
		sh.dir = join(sh.dir, args[1])
		args = args[2:]
	}
	source := ""
	for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
		if source == "" {
			source = readText(r.files, path.Join(sh.dir, name))
		}
	}
	m := parseMakefile(source, r.env)
	if len(args) == 0 {
		args = []string{m.first}
	}
	r.noteVariables(source)
	built := map[string]bool{}
	for _, target := range args {
		r.makeTarget(sh, m, target, built)
	}
	hasOptions := slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || strings.Contains(arg, "=") })
	if hasOptions || m.unordered {
		r.giveUp()
	}
}

func (r *stepReader) makeTarget(sh shell, m *makefile, target string, built map[string]bool) {
	if built[target] {
		return
	}
	built[target] = true
	rule := m.rules[target]
	if rule == nil || rule.doubtful {
		r.giveUp()
		return
	}
	for _, prerequisite := range rule.prerequisites {
		isSource := m.rules[prerequisite] == nil && len(rule.recipe) > 0 && exists(r.files, join(sh.dir, prerequisite))
		if !isSource {
			r.makeTarget(sh, m, prerequisite, built)
		}
	}
	if m.includes {
		r.giveUp()
	}
	var lines []string
	for _, line := range rule.recipe {
		lines = append(lines, strings.ReplaceAll(strings.TrimLeft(m.expand(line), "@+- \t"), "\x00", "$"))
	}
	if m.oneShell {
		lines = []string{strings.Join(lines, "\n")}
	}
	for _, line := range lines {
		r.script(sh, line)
	}
}

// expand replaces references to variables, and "$$" with a zero byte.
func (m *makefile) expand(s string) string {
	room := maxLine // variables may refer to themselves
	for range 10 {
		if !strings.Contains(s, "$") {
			return s
		}
		s = makeReference().ReplaceAllStringFunc(s, func(reference string) string {
			if reference == "$$" {
				return "\x00"
			}
			value, ok := m.variables[strings.Trim(reference, "$(){}")]
			room -= len(value)
			if !ok || room < 0 {
				return unknown
			}
			return value
		})
	}
	return unknown
}

func parseMakefile(source string, env []string) *makefile {
	m := &makefile{variables: map[string]string{"MAKE": "make"}, rules: map[string]*makeRule{}}
	m.unordered = makeUnordered().MatchString(getenv(env, "MAKEFLAGS"))
	var current []*makeRule // those that the next line of a recipe belongs to
	conditions := 0         // the depth of ifeq and define
	for line := range strings.SplitSeq(strings.ReplaceAll(source, "\\\n", " "), "\n") {
		if recipe, ok := strings.CutPrefix(line, "\t"); ok {
			for _, rule := range current {
				rule.recipe = append(rule.recipe, recipe)
				rule.doubtful = rule.doubtful || conditions > 0
			}
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		word, _, _ := strings.Cut(line, " ")
		assignment := makeAssignment().FindStringSubmatch(line)
		switch {
		case slices.Contains([]string{"ifeq", "ifneq", "ifdef", "ifndef"}, word):
			conditions++
		case word == "include" || word == "-include":
			m.includes = true
		case word == "define":
			conditions++
			current = nil
		case word == "endif" || word == "endef":
			conditions--
		case assignment != nil:
			m.assign(assignment[1], assignment[2], assignment[3], conditions > 0, env)
			current = nil
		case strings.Contains(line, ":"):
			current = m.addRule(line, conditions > 0)
		}
	}
	return m
}

func (m *makefile) assign(name, operator, value string, conditional bool, env []string) {
	old, defined := m.variables[name]
	switch {
	case name == "MAKEFLAGS":
		m.unordered = m.unordered || makeUnordered().MatchString(value)
	case name == ".DEFAULT_GOAL":
		m.first = value
	case conditional || operator == "!=" || operator == "?=" && getenv(env, name) != "":
		m.variables[name] = unknown
	case operator == "+=":
		m.variables[name] = old + " " + value
	case operator != "?=" || !defined:
		m.variables[name] = value
	}
}

// addRule takes a line such as "test: build", and returns the rule of each target.
func (m *makefile) addRule(line string, conditional bool) []*makeRule {
	targets, rest, _ := strings.Cut(line, ":")
	prerequisites, recipe, hasRecipe := strings.Cut(rest, ";")
	if strings.Contains(prerequisites, "=") {
		// This gives a variable another value for these targets.
		if assignment := makeAssignment().FindStringSubmatch(strings.TrimSpace(rest)); assignment != nil {
			m.variables[assignment[1]] = unknown
		}
		return nil
	}
	var rules []*makeRule
	for _, target := range strings.Fields(m.expand(targets)) {
		m.oneShell = m.oneShell || target == ".ONESHELL"
		if m.first == "" && !strings.HasPrefix(target, ".") {
			m.first = target
		}
		rule := m.rules[target]
		if rule == nil {
			rule = &makeRule{}
			m.rules[target] = rule
		}
		rule.doubtful = rule.doubtful || conditional || len(rule.recipe) > 0 || strings.HasPrefix(rest, ":")
		rule.prerequisites = append(rule.prerequisites, strings.Fields(m.expand(prerequisites))...)
		if hasRecipe {
			rule.recipe = append(rule.recipe, recipe)
		}
		rules = append(rules, rule)
	}
	return rules
}

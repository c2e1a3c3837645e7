package toolchain

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tewake/tewake/internal/check"
)

func detectPython(p project) recipe {
	var r recipe
	var manager, lock string
	switch {
	case p.has("uv.lock"):
		manager, lock = "uv", p.read("uv.lock")
		r.setup = "uv sync --frozen" + optionalFlags(p.read("pyproject.toml"), "--extra", "--group")
	case p.has("poetry.lock"):
		manager, lock = "poetry", p.read("poetry.lock")
		r.setup = "poetry install --no-interaction" + optionalFlags(p.read("pyproject.toml"), "--extras", "--with")
	}
	prefix := ""
	if manager != "" {
		if !p.installed(manager) {
			return recipe{}
		}
		prefix = manager + " run "
	}
	available := func(tool string) bool {
		return strings.Contains(lock, "\nname = \""+tool+`"`) || p.installed(tool)
	}
	if available("pytest") {
		r.test = check.Spec{Run: prefix + "pytest", Runner: runnerPytest}
	}
	if available("ruff") {
		r.lint = check.Spec{Run: prefix + "ruff check .", Runner: runnerRuff}
	}
	return r
}

var (
	tomlList  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^"?(\w[\w.-]*)"?\s*=\s*\[`) })
	needsTool = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`["'](pytest|ruff)\b`) })
)

// optionalFlags returns the flags that install the extras and dependency
// groups in which pyproject lists pytest or ruff, which a plain install leaves
// out.
func optionalFlags(pyproject, extraFlag, groupFlag string) string {
	var flags []string
	var table, list string
	for line := range strings.Lines(pyproject) {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			table, list = line, ""
		} else if m := tomlList().FindStringSubmatch(line); m != nil {
			list = m[1]
		}
		var flag string
		switch {
		case list == "" || !needsTool().MatchString(line):
		case table == "[project.optional-dependencies]":
			flag = " " + extraFlag + " " + list
		case table == "[dependency-groups]" && list != "dev":
			flag = " " + groupFlag + " " + list
		}
		if !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
	}
	return strings.Join(flags, "")
}

package toolchain

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/tewake/tewake/internal/check"
)

func detectPython(f folder) recipe {
	// A project below with no lock file of its own is a member, or a part that
	// pytest collects from here.
	r := recipe{owns: func(member folder) bool {
		return within(member.dir, f.dir) && !member.has("uv.lock") && !member.has("poetry.lock")
	}}
	var manager, lock string
	switch {
	case f.has("uv.lock"):
		manager, lock = "uv", f.read("uv.lock")
		r.setup = "uv sync --frozen" + optionalFlags(f.read("pyproject.toml"), "--extra", "--group")
	case f.has("poetry.lock"):
		manager, lock = "poetry", f.read("poetry.lock")
		r.setup = "poetry install --no-interaction" + optionalFlags(f.read("pyproject.toml"), "--extras", "--with")
	}
	prefix := ""
	if manager != "" {
		if !f.installed(manager) {
			return recipe{owns: r.owns}
		}
		prefix = manager + " run "
	}
	available := func(tool string) bool {
		return strings.Contains(lock, "\nname = \""+tool+`"`) || f.installed(tool)
	}
	if available("pytest") {
		r.test = check.Spec{Run: prefix + "pytest", Runner: runnerPytest}
	}
	if available("ruff") {
		r.lint = check.Spec{Run: prefix + "ruff check .", Runner: runnerRuff}
	}
	return r
}

// A pyproject holds the optional dependencies of a pyproject.toml. An item is a
// requirement, or a table that includes another group.
type pyproject struct {
	Project struct {
		Extras map[string][]any `toml:"optional-dependencies"`
	} `toml:"project"`
	Groups map[string][]any `toml:"dependency-groups"`
}

var (
	plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.-]*$`) })
	checkTool = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(pytest|ruff)\b`) })
)

// optionalFlags returns the flags that install the extras and dependency
// groups in which a pyproject.toml lists pytest or ruff, which a plain install
// leaves out.
func optionalFlags(content, extraFlag, groupFlag string) string {
	var manifest pyproject
	if toml.Unmarshal([]byte(content), &manifest) != nil {
		return "" // the install will say what is wrong
	}
	delete(manifest.Groups, "dev")
	return flagsFor(extraFlag, manifest.Project.Extras) + flagsFor(groupFlag, manifest.Groups)
}

func flagsFor(flag string, lists map[string][]any) string {
	isTool := func(item any) bool {
		requirement, _ := item.(string)
		return checkTool().MatchString(requirement)
	}
	var flags strings.Builder
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		if plainName().MatchString(name) && slices.ContainsFunc(lists[name], isTool) {
			flags.WriteString(" " + flag + " " + name)
		}
	}
	return flags.String()
}

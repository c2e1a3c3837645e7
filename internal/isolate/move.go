package isolate

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// personal holds patterns for the variables that say where the user's own settings,
// logins and caches are. They keep their values wherever those point.
var personal = strings.Fields(`HOME TMPDIR XDG_* GIT_* SSH_* TEWAKE_* *CACHE *_CACHE_* *CREDENTIALS* *_CA_* SSL_CERT_*
	CLAUDE_CONFIG_DIR CODEX_HOME COPILOT_HOME GEMINI_CLI_HOME OPENCODE_CONFIG*`)

// shellState holds patterns for the variables from which a shell would restore the
// checkout's environment. They are dropped.
var shellState = strings.Fields("OLDPWD DIRENV_DIR DIRENV_FILE DIRENV_DIFF DIRENV_WATCHES __MISE_* _OLD_VIRTUAL_*")

func matchesAny(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // the patterns are constants
		return matches
	})
}

// moveVariables returns environ with each path into the checkout replaced by the
// same place in ws. Paths to what the user has installed there stay.
func (c *checkout) moveVariables(environ variables, ws Workspace) variables {
	moved := make(variables, 0, len(environ))
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		switch {
		case matchesAny(name, shellState):
		case matchesAny(name, personal) || !strings.Contains(value, "/"):
			moved = append(moved, entry)
		case name == "PATH":
			moved = append(moved, name+"="+c.moveSearchPath(value, ws))
		default:
			moved = append(moved, name+"="+c.moveValue(value, ws, isBuildOutput(name)))
		}
	}
	return moved
}

// moveSearchPath moves the entries of PATH. One with installed tools stays, behind
// its place in the workspace, where a set-up may install the commit's own.
func (c *checkout) moveSearchPath(value string, ws Workspace) string {
	var dirs []string
	for _, dir := range filepath.SplitList(value) {
		always := c.moveValue(dir, ws, true)
		dirs = append(dirs, always)
		if always != dir && c.moveValue(dir, ws, false) == dir {
			dirs = append(dirs, dir)
		}
	}
	return strings.Join(dirs, ":")
}

// moveValue moves the paths in value. Those to what is installed move only if all is set.
func (c *checkout) moveValue(value string, ws Workspace, all bool) string {
	var moved strings.Builder
	done := 0
	for _, ref := range c.referencesIn(value) {
		original := value[ref.start:ref.end]
		// The cache, and with it the workspace, may itself lie in the checkout.
		if ref.installed && !all || within(original, ws.Dir) {
			continue
		}
		moved.WriteString(value[done:ref.start])
		moved.WriteString(filepath.Join(ws.Dir, ref.name))
		if strings.HasSuffix(original, "/") {
			moved.WriteString("/")
		}
		done = ref.end
	}
	return moved.String() + value[done:]
}

// A reference is a part of a variable's value that is a path into a checkout.
type reference struct {
	place
	start, end int
	installed  bool
}

// separators are the characters that end a path in a list or a command line.
const separators = ":;,=\"' \t\n"

// referencesIn finds paths wherever they stand in value: alone, in a list, or in
// an option or address such as -modfile=/a, -I/a and file:///a.
func (c *checkout) referencesIn(value string) []reference {
	found, known := c.references[value]
	if known {
		return found
	}
	for start := 0; start < len(value); start++ {
		if !startsPath(value, start) {
			continue
		}
		ref, ok := c.referenceAt(value, start)
		if ok {
			found = append(found, ref)
			start = ref.end
		}
	}
	c.references[value] = found
	return found
}

// startsPath reports whether an absolute path begins at that index of value.
func startsPath(value string, index int) bool {
	if value[index] != '/' || strings.HasPrefix(value[index:], "//") {
		return false
	}
	word := value[strings.LastIndexAny(value[:index], separators)+1 : index]
	followsOption := strings.HasPrefix(word, "-") && !strings.Contains(word, "/")
	return followsOption || strings.Trim(word, "/@") == ""
}

// referenceAt returns the path that begins at start, if it leads into a checkout.
// A separator ends the path, unless it is part of the name of an existing folder.
func (c *checkout) referenceAt(value string, start int) (reference, bool) {
	next := func(from int, characters string) int {
		index := strings.IndexAny(value[from:], characters)
		if index < 0 {
			return len(value)
		}
		return from + index
	}
	end := next(start, separators)
	for end < len(value) && value[end] != ':' {
		nameEnd := next(end, "/:")
		for nameEnd > end && !exists(value[start:nameEnd]) {
			nameEnd = strings.LastIndexAny(value[:nameEnd], separators)
		}
		if nameEnd <= end {
			break
		}
		end = next(nameEnd, separators)
	}
	found, ok := c.locate(value[start:end])
	if !ok {
		return reference{}, false
	}
	return reference{found, start, end, c.isInstalled(found)}, true
}

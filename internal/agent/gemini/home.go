package gemini

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/sandbox"
)

// Gemini CLI takes an MCP server only from a settings file, and passes over a
// system-wide one that root does not own. So each turn has a home of its own,
// with copies of the settings and instructions, and links to all the rest: the
// login, policies, extensions and conversations.

// folder holds Gemini's files, in a home and in a project.
const folder = ".gemini"

// home is a turn's home, and the user's for which it stands.
type home struct {
	own, users string
	policy     sandbox.Policy // of the turn, which gets no copy of what that hides
}

// path is that of a file in the turn's folder.
func (h home) path(name string) string { return filepath.Join(h.own, folder, name) }

func (h home) usersPath(name string) string { return filepath.Join(h.users, folder, name) }

// write must come before link, or it would write through to the user's file.
func (h home) write(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(h.path(name)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(h.path(name), data, 0o600)
}

// instructionsFile is read for every project, into the system prompt.
const instructionsFile = "GEMINI.md"

// importPattern matches what Gemini, in instructions, replaces with a file.
var importPattern = regexp.MustCompile(`(?:^|\s)@([./a-zA-Z]\S*)`)

// writeInstructions puts the role's before the user's own.
func (h home) writeInstructions(system string) error {
	entries, _ := os.ReadDir(h.usersPath("")) // link reports it
	copied := map[string][]byte{}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".md" {
			h.collect(entry.Name(), copied)
		}
	}
	copied[instructionsFile] = append([]byte(literal(system)+"\n\n"), copied[instructionsFile]...)
	for name, text := range copied {
		if err := h.write(name, text); err != nil {
			return err
		}
	}
	return nil
}

// collect reads a file of instructions and those that it imports. They must be
// copies, since Gemini refuses an import that a link takes out of the folder.
func (h home) collect(name string, files map[string][]byte) {
	if _, seen := files[name]; seen || !filepath.IsLocal(name) {
		return
	}
	text, err := stream.ReadFor(h.policy, h.usersPath(name))
	if err != nil {
		return // Gemini complains of it
	}
	files[name] = text
	for _, match := range importPattern.FindAllSubmatch(text, -1) {
		h.collect(filepath.Join(filepath.Dir(name), string(match[1])), files)
	}
}

// literal fences text in which Gemini would take a word such as @param for an import.
func literal(text string) string {
	if !importPattern.MatchString(text) {
		return text
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "\n" + text + "\n" + fence
}

// link adds all that the user's home has and the turn's lacks.
func (h home) link() error {
	// Conversations are kept in tmp, and must outlive the turn.
	if err := os.MkdirAll(h.usersPath("tmp"), 0o700); err != nil {
		return err
	}
	return stream.LinkRest(h.users, h.own)
}

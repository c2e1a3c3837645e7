// Package rolefile reads the Markdown files with which users change a role's
// instructions: those in [Folder], and the agent definitions that they already
// keep for Claude Code or GitHub Copilot.
//
// A file gives text and at most a model. Nothing here can express access, a
// write scope or a result type, so no file can change them.
package rolefile

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// File is a file as it was read. A run pins it as JSON.
type File struct {
	// Path is from the project's root, or absolute.
	Path string `json:"path"`
	// Target is the project's file that Path leads to, if it has another path.
	Target  string `json:"target,omitempty"`
	Body    string `json:"body"`
	Replace bool   `json:"replace,omitempty"`
	// Model is a name that only Agent, for which the file was written, knows.
	Model string `json:"model,omitempty"`
	Agent string `json:"agent,omitempty"`
	// Ignored holds the keys of the front matter that look as if they had an effect.
	Ignored []string `json:"ignored,omitempty"`
}

var label = regexp.MustCompile(`[\s()]|^GPT-`)

// Labelled reports whether Model is what an editor's menu shows, such as
// "Large 2 (copilot)". Copilot's command line knows models by other names.
func (f File) Labelled() bool { return f.Agent == "copilot" && label.MatchString(f.Model) }

// Stack holds the files that change one role, each laid over those before it.
type Stack []File

// heading starts the line that ends the instructions which roles share.
const heading = "# Your role: "

// Instructions returns a role's built-in instructions as the files change
// them. The shared parts and the role's heading always stay.
func (s Stack) Instructions(builtIn string) string {
	if len(s) == 0 {
		return builtIn
	}
	kept, own := split(builtIn)
	parts := []string{own}
	for _, f := range s {
		if f.Replace {
			parts = nil
		}
		parts = append(parts, f.Body)
	}
	return strings.Join(append([]string{kept}, parts...), "\n\n") + "\n"
}

func split(instructions string) (kept, own string) {
	end := 0
	for line := range strings.Lines(instructions) {
		if end += len(line); strings.HasPrefix(line, heading) {
			break
		}
	}
	return strings.TrimSpace(instructions[:end]), strings.TrimSpace(instructions[end:])
}

// Model returns the model that the files ask of agent, or "".
func (s Stack) Model(agent string) string {
	for _, f := range slices.Backward(s) {
		if f.Model != "" && !f.Labelled() && f.Agent != "" && f.Agent == agent {
			return f.Model
		}
	}
	return ""
}

// ProjectPaths returns the paths in the project whose change would change the role.
func (s Stack) ProjectPaths() (paths []string) {
	for _, f := range s {
		paths = append(paths, f.Path, f.Target)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsLocal(path) })
}

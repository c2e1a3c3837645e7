package rolefile

import (
	"path/filepath"
	"slices"
	"strings"
)

// powers are the keys by which a definition sets what its agent may do.
var powers = []string{"tools", "disallowedTools", "permissionMode", "mcpServers", "mcp-servers", "hooks", "skills"}

// ReadDefinition reads an agent definition, whose body replaces a role's own
// instructions. A relative path must stay inside the project at root. An
// absolute one is trusted, so it must not come from the project. Every error is
// a *fault.Input.
func ReadDefinition(root, path string) (File, error) {
	f, h, err := read(root, path)
	if err != nil {
		return File{}, err
	}
	f.Replace = true
	if model, _ := h.get("model"); !strings.EqualFold(model, "inherit") {
		f.Model = model
	}
	f.Agent = writtenFor(path, f.Model)
	for _, key := range powers {
		if _, ok := h.get(key); ok {
			f.Ignored = append(f.Ignored, key)
		}
	}
	return f, nil
}

// writtenFor returns the agent that looks for definitions at path, or "".
// Plugins and dotfiles keep Claude Code's anywhere; its model aliases give them away.
func writtenFor(path, model string) string {
	switch path = "/" + filepath.ToSlash(path); {
	case strings.HasSuffix(path, ".agent.md"), strings.Contains(path, "/.github/agents/"):
		return "copilot"
	case strings.Contains(path, "/.claude/agents/"), slices.Contains([]string{"opus", "sonnet", "haiku"}, model):
		return "claude"
	}
	return ""
}

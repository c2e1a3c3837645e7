package engine

import (
	"slices"

	"github.com/tewake/tewake/internal/glob"
	"github.com/tewake/tewake/internal/text"
)

// Writes is what a role may change.
type Writes struct {
	// Files holds the globs that a plan names. Only they can name a protected path.
	Files []string
	// Also holds paths that the work has come to include.
	Also []string
	// Hints holds partial names from a plan. A path that ends in one is in scope.
	Hints []string
	// Wording is the task in its own words. An ignored source file that it names is
	// committed, though it must be in scope like any other.
	Wording string
	// Approved says that a person approved Files, so that going beyond them is a
	// question for that person and not only for the reviewer.
	Approved bool
}

// All returns the whole scope, as an agent is told it.
func (w Writes) All() []string { return text.Union(w.Files, w.Also) }

// Everything is the pattern for the whole project, less its protected paths.
const Everything = "**"

// alwaysProtected is what steers tewake, the agents themselves and git's hooks.
var alwaysProtected = []string{
	"tewake.yaml", ".orchestrator",
	"**/CLAUDE.md", "**/CLAUDE.local.md", "**/AGENTS.md", "**/AGENTS.override.md", "**/GEMINI.md",
	"**/.claude/**", ".mcp.json", ".codex", ".agents", ".gemini", ".opencode", "opencode.json", "opencode.jsonc",
	".github/copilot-instructions.md", ".github/instructions", ".github/agents", ".github/prompts", ".github/hooks",
	".github/skills", ".github/copilot", ".github/mcp.json",
	".husky", ".githooks", ".pre-commit-config.yaml", "lefthook.yml", ".lefthook.yml",
}

func (x *execution) protected() []string {
	return slices.Concat(alwaysProtected, x.Config.Protect, x.Config.Copy)
}

// Protects reports whether a pattern in Writes.Files would open a protected path.
func (s *Scope) Protects(pattern string) bool { return glob.Match(s.x.protected(), pattern) }

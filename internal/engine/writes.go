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
	"**/.gitattributes", // which says what git-crypt encrypts
}

// ciDefinitions is what a CI service reads from a pushed branch, and then runs with
// the repository's secrets.
var ciDefinitions = []string{
	".github/workflows", ".github/actions", "**/action.{yml,yaml}",
	".gitea/workflows", ".gitea/actions", ".forgejo/workflows", ".forgejo/actions",
	"**/*.gitlab-ci.{yml,yaml}", ".gitlab/ci", ".gitlab-ci",
	"**/Jenkinsfile", "**/Jenkinsfile.*", "**/*.{Jenkinsfile,jenkinsfile}", ".jenkins",
	"**/*azure-pipelines*.{yml,yaml}", ".azure-pipelines", ".azuredevops", ".pipelines", ".vsts-ci.yml",
	".circleci", ".buildkite", "buildkite.{yml,yaml,json}", ".woodpecker", ".woodpecker.{yml,yaml}", "bitbucket-pipelines.yml",
	".travis.yml", ".drone.{yml,yaml,star,jsonnet}", ".cirrus.{yml,yaml,star}", "appveyor.yml", ".appveyor.yml",
	".semaphore", ".teamcity", ".tekton", ".harness", ".builds", ".build.yml", ".taskcluster.yml", ".zuul.yaml", "zuul.yaml", ".zuul.d", "zuul.d",
	"**/cloudbuild*.{yml,yaml,json}", "**/buildspec*.{yml,yaml}", "codemagic.yaml", "bitrise.yml", "codefresh.yml", "bamboo-specs",
}

func (x *execution) protected() []string {
	return slices.Concat(alwaysProtected, ciDefinitions, x.Config.Protect, x.Config.Copy)
}

// opens reports whether a task's files name a protected path. Only a pattern that is
// itself protected does: .github/workflows/ci.yml does, and ** does not.
func opens(files, protected []string, path string) bool {
	return slices.ContainsFunc(files, func(pattern string) bool {
		return glob.Match([]string{pattern}, path) && glob.Match(protected, pattern)
	})
}

// Protects reports whether a pattern in Writes.Files would open a protected path.
func (s *Scope) Protects(pattern string) bool { return glob.Match(s.x.protected(), pattern) }

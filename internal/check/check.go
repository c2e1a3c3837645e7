// Package check defines the commands that tewake runs on a commit, and what
// comes of them. Its JSON is stored in journals.
package check

import (
	"slices"
	"strings"
)

// Spec is one check.
type Spec struct {
	Name string `json:"name"`
	// Run is a line for sh. Empty means that the project has no such check.
	Run string `json:"run,omitempty"`
	// Dir is where Run starts, relative to the project's root.
	Dir string `json:"dir,omitempty"`
	// Paths limits the check to commits that change such a path.
	Paths []string `json:"paths,omitempty"`
	// AtLanding limits the check to the merge queue and verify.
	AtLanding bool `json:"at_landing,omitempty"`
	// Runner names the tool behind a detected check, by which a suite with no
	// tests yet is told from a failing one. A configured check has none.
	Runner string `json:"runner,omitempty"`
	// Report is a pattern for the JUnit XML files that Run writes, if it writes any.
	Report string `json:"report,omitempty"`
}

// Suite is how a project is prepared and checked.
type Suite struct {
	// Setup holds lines for sh that make a fresh checkout ready for the checks.
	Setup  []string `json:"setup,omitempty"`
	Checks []Spec   `json:"checks,omitempty"`
	// Format holds the formatters that run on a change before its checks.
	Format []Formatter `json:"format,omitempty"`
	// Needs names the programs that must be on PATH before the set-up starts.
	Needs []string `json:"needs,omitempty"`
}

// Formatter is a command that rewrites files in the project's style.
type Formatter struct {
	// Run is a line for sh. Its arguments, "$@", are the changed files that Files
	// matches, each relative to Dir and beginning with "./".
	Run string `json:"run"`
	// Dir is where Run starts, relative to the project's root.
	Dir string `json:"dir,omitempty"`
	// Files holds patterns, relative to Dir, for the files that Run formats. If it
	// is empty, Run formats any file.
	Files []string `json:"files,omitempty"`
	// Except holds patterns for those of Files that must stay as they are.
	Except []string `json:"except,omitempty"`
}

// Setup is the name under which a report shows a failed set-up.
const Setup = "setup"

// IsLinter reports whether the check with that name only looks at the code: it
// is called lint, or begins with "lint-" or "lint:". Any other counts as a test.
func IsLinter(name string) bool {
	return name == "lint" || strings.HasPrefix(name, "lint-") || strings.HasPrefix(name, "lint:")
}

// HasTests reports whether some check of the suite has a command and is not a linter.
func (s Suite) HasTests() bool {
	return slices.ContainsFunc(s.Checks, func(spec Spec) bool { return spec.Run != "" && !IsLinter(spec.Name) })
}

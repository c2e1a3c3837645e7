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
	// Setup holds lines for sh that run once a workspace, and again when a
	// lock file changes.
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

// State is how a check ended.
type State string

// The states of a check. Only Failed holds work back.
const (
	Passed       State = "passed"
	Flaky        State = "flaky" // failed, then passed alone
	Failed       State = "failed"
	Tolerated    State = "tolerated" // failed, as it did before the run
	Unconfigured State = "unconfigured"
)

// Result is one check on one commit.
type Result struct {
	Name    string `json:"name"`
	State   State  `json:"state"`
	Command string `json:"command,omitempty"`
	// Excerpt is the part of the output that shows a failure.
	Excerpt string `json:"excerpt,omitempty"`
	// Log is the file with all of the output. `tewake clean` may remove it.
	Log string `json:"log,omitempty"`
}

// Report is a suite on one commit.
type Report []Result

// Failures returns the results that hold work back.
func (r Report) Failures() Report {
	return slices.DeleteFunc(slices.Clone(r), func(c Result) bool { return c.State != Failed })
}

// Green reports whether no check holds work back.
func (r Report) Green() bool { return len(r.Failures()) == 0 }

// Tolerating returns r with the failures of the named checks tolerated.
func (r Report) Tolerating(names []string) Report {
	r = slices.Clone(r)
	for i, c := range r {
		if c.State == Failed && slices.Contains(names, c.Name) {
			r[i].State = Tolerated
		}
	}
	return r
}

// With returns r with the results of later in place of those of the same name.
func (r Report) With(later Report) Report {
	return append(slices.DeleteFunc(slices.Clone(r), func(c Result) bool { return slices.Contains(later.Names(), c.Name) }), later...)
}

// String lists each check with its state.
func (r Report) String() string {
	parts := make([]string, len(r))
	for i, c := range r {
		parts[i] = c.Name + " " + string(c.State)
	}
	return strings.Join(parts, ", ")
}

// Names returns the name of each check.
func (r Report) Names() []string {
	names := make([]string, len(r))
	for i, c := range r {
		names[i] = c.Name
	}
	return names
}

package check

import (
	"slices"
	"strings"
)

// State is how a check ended.
type State string

// The states of a check. Only Failed holds work back.
const (
	Passed       State = "passed"
	Flaky        State = "flaky" // failed, then passed, and the change is not to blame
	Failed       State = "failed"
	Tolerated    State = "tolerated"    // failed, as it did before the run
	Unconfigured State = "unconfigured" // there is no command, or it found nothing to check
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
	// Tests is nil where the check's tests cannot be told apart.
	Tests *Tests `json:"tests,omitempty"`
	// Tolerated names the tests that failed and that the user tolerates. They are
	// not among Tests.Failed.
	Tolerated []string `json:"tolerated,omitempty"`
	// Reason says why the check has failed, where its output does not.
	Reason string `json:"reason,omitempty"`
	// Denied names the paths that the sandbox refused a command that failed, each with its remedy.
	Denied []string `json:"denied,omitempty"`
	// OtherPorts holds the ports on which other workspaces had servers while it ran,
	// where they could reach one another. It is not stored.
	OtherPorts []int `json:"-"`
	// Remembered says that the command did not run, since it had run on the same files before.
	Remembered bool `json:"remembered,omitempty"`
}

// FailedTests returns the tests that are known to have failed, less the tolerated ones.
func (r Result) FailedTests() []Test {
	if r.Tests == nil {
		return nil
	}
	return r.Tests.Failed
}

// FailedNames returns the names of FailedTests.
func (r Result) FailedNames() []string {
	var names []string
	for _, test := range r.FailedTests() {
		names = append(names, test.Name)
	}
	return names
}

// Explained reports whether the check has failed, and FailedTests are the only cause.
func (r Result) Explained() bool { return len(r.FailedTests()) > 0 && !r.Tests.Partial }

// RanNoTest reports whether the check is known to have ended well without running a test.
func (r Result) RanNoTest() bool {
	return r.State == Unconfigured || r.State == Passed && r.Tests != nil && r.Tests.Passed+len(r.Tests.Failed) == 0
}

// NamedPasses returns how many tests with a name are known to have passed.
func (r Result) NamedPasses() int {
	if r.Tests == nil {
		return 0
	}
	return r.Tests.Passed - r.Tests.Unnamed
}

// Report is a suite on one commit.
type Report []Result

// Failures returns the results that hold work back.
func (r Report) Failures() Report {
	return slices.DeleteFunc(slices.Clone(r), func(c Result) bool { return c.State != Failed })
}

// Green reports whether no check holds work back.
func (r Report) Green() bool { return len(r.Failures()) == 0 }

// Tested reports whether tests have run and passed. Where some checks are named
// test, such as "test:web", only those count. Otherwise any but a linter does.
func (r Report) Tested() bool {
	namedTest := func(c Result) bool { return strings.HasPrefix(c.Name, "test") }
	onlyNamed := slices.ContainsFunc(r, namedTest)
	return slices.ContainsFunc(r, func(c Result) bool {
		counts := namedTest(c) || !onlyNamed && !IsLinter(c.Name)
		return counts && (c.State == Passed || c.State == Flaky) && !c.RanNoTest()
	})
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
		if c.Remembered {
			parts[i] += " (remembered)"
		}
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

package check

// Tests is what a check's runner reported about single tests.
type Tests struct {
	Passed int `json:"passed"`
	// Unnamed is how many of Passed are whole files that ran and declared no test.
	Unnamed int    `json:"unnamed,omitempty"`
	Skipped int    `json:"skipped,omitempty"`
	Failed  []Test `json:"failed,omitempty"`
	// Partial means that this may not be all of the command's tests, or not every
	// reason why it failed: a runner stopped early, a package did not build, or
	// another command follows the runner. Tolerating Failed could then hide something else.
	Partial bool `json:"partial,omitempty"`
}

// Test is one test that failed. A part of a suite that failed as a whole, such
// as a package that does not compile, counts as a test too.
type Test struct {
	// Name is the same on every commit and in every workspace, and no other test
	// of the check has it.
	Name string `json:"name"`
	// Path is the file or the package folder that holds the test, from the
	// project's root. It is empty if the runner does not say.
	Path string `json:"path,omitempty"`
	// Message is the beginning of what the runner said about the failure.
	Message string `json:"message,omitempty"`
}

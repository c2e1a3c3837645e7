package check

import "slices"

// Tolerance is a failure of the base that the user has accepted. Its JSON is
// stored in journals.
type Tolerance struct {
	Check string `json:"check"`
	// Tests names the tests that failed. It is empty where the check's tests
	// cannot be told apart, and then any failure of the check is tolerated.
	Tests []string `json:"tests,omitempty"`
	// Partial says that those tests may hide other failures, as they do when the
	// runner stops at the first.
	Partial bool `json:"partial,omitempty"`
}

// Exact reports whether the check still catches every new failure.
func (t Tolerance) Exact() bool { return len(t.Tests) > 0 && !t.Partial }

// Tolerances returns what it takes to tolerate the failures of r, and no others.
func (r Report) Tolerances() []Tolerance {
	var tolerances []Tolerance
	for _, failure := range r.Failures() {
		tests := failure.FailedNames()
		tolerances = append(tolerances, Tolerance{Check: failure.Name, Tests: tests, Partial: len(tests) > 0 && !failure.Explained()})
	}
	return tolerances
}

// Tolerating returns r with the tolerances applied to each result.
func (r Report) Tolerating(tolerances []Tolerance) Report {
	r = slices.Clone(r)
	for i, result := range r {
		r[i] = result.Tolerating(tolerances)
	}
	return r
}

// Tolerating returns r with its tolerated tests set apart. Its state becomes
// Tolerated if they are all that failed.
func (r Result) Tolerating(tolerances []Tolerance) Result {
	i := slices.IndexFunc(tolerances, func(t Tolerance) bool { return t.Check == r.Name })
	if r.State != Failed || i < 0 {
		return r
	}
	tolerance := tolerances[i]
	if len(tolerance.Tests) == 0 {
		r.State = Tolerated
		return r
	}
	if len(r.FailedTests()) == 0 {
		return r // it fails in another way than the base did
	}

	tolerated := map[string]bool{}
	for _, name := range tolerance.Tests {
		tolerated[name] = true
	}
	tests := *r.Tests
	tests.Failed = nil
	for _, test := range r.Tests.Failed {
		if tolerated[test.Name] {
			r.Tolerated = append(r.Tolerated, test.Name)
		} else {
			tests.Failed = append(tests.Failed, test)
		}
	}
	r.Tests = &tests
	if len(tests.Failed) == 0 && (!tests.Partial || tolerance.Partial) {
		r.State = Tolerated
	}
	return r
}

package journal

import "github.com/tewake/tewake/internal/check"

// Verdict is how a check last ended. It is kept for every run of the repository,
// by a fingerprint of all that the check depended on.
type Verdict struct {
	Fingerprint string
	State       check.State
	// Tests holds the counts of a check that passed, if they are known.
	Tests *check.Tests
}

// NewVerdict returns what is kept of a result.
func NewVerdict(fingerprint string, result check.Result) Verdict {
	verdict := Verdict{Fingerprint: fingerprint, State: result.State}
	if result.State == check.Passed {
		verdict.Tests = result.Tests
	}
	return verdict
}

// Reuse returns the result that makes it needless to run the check again. It
// reports false unless the check passed at its first try or found nothing to check.
func (v Verdict) Reuse(spec check.Spec) (check.Result, bool) {
	if v.State != check.Passed && v.State != check.Unconfigured {
		return check.Result{}, false
	}
	return check.Result{Name: spec.Name, Command: spec.Run, State: v.State, Tests: v.Tests, Remembered: v.State == check.Passed}, true
}

// Recall returns the Verdict with that fingerprint, or the zero Verdict.
func (j *Journal) Recall(fingerprint string) (Verdict, error) {
	return first(list(j, func(v *Verdict) []any { return []any{&v.Fingerprint, &v.State, asJSON(&v.Tests)} },
		`SELECT fingerprint, state, tests FROM verdicts WHERE fingerprint = ?`, fingerprint))
}

// Remember stores a Verdict, in place of any with the same fingerprint.
func (j *Journal) Remember(v Verdict) error {
	_, err := j.db.Exec(`INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?)`, v.Fingerprint, v.State, asJSON(&v.Tests))
	return wrap(err)
}

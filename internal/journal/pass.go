package journal

import "github.com/tewake/tewake/internal/check"

// Pass is a check that did not fail, remembered for every run of the
// repository by a fingerprint of all that it depended on.
type Pass struct {
	Fingerprint string
	State       check.State
}

// Recall returns the Pass with that fingerprint, or the zero Pass.
func (j *Journal) Recall(fingerprint string) (Pass, error) {
	return first(list(j, func(p *Pass) []any { return []any{&p.Fingerprint, &p.State} },
		`SELECT fingerprint, state FROM passes WHERE fingerprint = ?`, fingerprint))
}

// Remember stores a Pass.
func (j *Journal) Remember(p Pass) error {
	_, err := j.db.Exec(`INSERT OR REPLACE INTO passes VALUES (?, ?)`, p.Fingerprint, p.State)
	return wrap(err)
}

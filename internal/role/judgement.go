package role

import (
	"errors"
	"fmt"
)

// Judgement is the result of a role that judges.
type Judgement struct {
	Account
	Verdict  Verdict   `json:"verdict" jsonschema:"approve: it can go on. revise: your findings say what to mend. reject: the approach is wrong."`
	Findings []Finding `json:"findings,omitempty" jsonschema:"Every finding that is open now. Restate an earlier one with its id; leaving it out closes it."`
}

// Verdict is a judgement in a word.
type Verdict string

// The verdicts.
const (
	Approve Verdict = "approve"
	Revise  Verdict = "revise"
	Reject  Verdict = "reject"
)

// Severity is how much a finding matters.
type Severity string

// The severities.
const (
	High   Severity = "high"
	Medium Severity = "medium"
	Low    Severity = "low"
)

// Finding is one thing that a judge wants mended.
type Finding struct {
	Severity Severity `json:"severity"`
	Text     string   `json:"text" jsonschema:"What is wrong, and what goes wrong because of it."`
	ID       string   `json:"id,omitempty" jsonschema:"Only when restating an open finding. A new one is given its id for you."`
	File     string   `json:"file,omitempty" jsonschema:"Relative to the project's root."`
	Line     int      `json:"line,omitempty"`
	Remedy   string   `json:"remedy,omitempty" jsonschema:"The smallest change that would mend it."`
}

// Validate implements Result.
func (j Judgement) Validate() error {
	if j.Verdict == Revise && len(j.Findings) == 0 {
		return errors.New(`the verdict is "revise" but there is no finding: list what must change, or approve`)
	}
	seen := map[string]bool{}
	for _, f := range j.Findings {
		if f.ID != "" && seen[f.ID] {
			return fmt.Errorf("two findings have the id %q: give an id only to restate an open finding", f.ID)
		}
		seen[f.ID] = true
	}
	return nil
}

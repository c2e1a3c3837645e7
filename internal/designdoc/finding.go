package designdoc

import (
	"cmp"
	"fmt"
	"slices"
)

// Severity is how much a finding matters.
type Severity string

// The severities, gravest first.
const (
	P0 Severity = "P0"
	P1 Severity = "P1"
	P2 Severity = "P2"
)

// Rule names a kind of finding.
type Rule string

// The rules.
const (
	NoRequirements Rule = "no-requirements"
	StackUnused    Rule = "stack-unused"

	UndefinedID    Rule = "undefined-id"
	DuplicateID    Rule = "duplicate-id"
	Circular       Rule = "circular-reference"
	MissingFile    Rule = "missing-file"
	MissingDetail  Rule = "missing-screen-detail"
	Untested       Rule = "untested-requirement"
	NoDesign       Rule = "nfr-without-design"
	NoThreshold    Rule = "nfr-without-threshold"
	NoSLO          Rule = "no-slo"
	NoRollback     Rule = "no-rollback"
	NoExitCriteria Rule = "no-exit-criteria"

	OrphanID    Rule = "orphan-id"
	Placeholder Rule = "placeholder"
	BrokenLink  Rule = "broken-link"
	Vague       Rule = "vague-wording"

	// Only a run's gate has these.
	Review      Rule = "review" // what the design-reviewer adds
	SkippedStep Rule = "skipped-step"
)

// Finding is a fault in a set. Its JSON is part of the public contract.
type Finding struct {
	Severity Severity `json:"severity"`
	Rule     Rule     `json:"rule"`
	ID       string   `json:"id"`
	// Owner is the role whose document must change, which need not be File.
	Owner string `json:"owner"`
	File  string `json:"file"`
	Line  int    `json:"line"` // 0 for the file as a whole
	Text  string `json:"text"`
}

// Place returns where the finding is, as file:line.
func (f Finding) Place() string {
	if f.Line == 0 {
		return f.File
	}
	return fmt.Sprintf("%s:%d", f.File, f.Line)
}

// Same reports whether g is f, perhaps on another line.
func (f Finding) Same(g Finding) bool { return f.Rule == g.Rule && f.ID == g.ID && f.File == g.File }

// Verdict is what the gate makes of findings.
type Verdict string

// The verdicts.
const (
	Pass       Verdict = "PASS"
	RollbackP1 Verdict = "ROLLBACK_P1"
	RollbackP0 Verdict = "ROLLBACK_P0"
)

// Report is findings, gravest first, with their verdict.
type Report struct {
	Gate     Verdict   `json:"gate"`
	Findings []Finding `json:"findings"` // never nil
}

// Judge computes the verdict on findings.
func Judge(findings []Finding) Report {
	r := Report{Pass, append([]Finding{}, findings...)}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	if len(r.Of(P0)) > 0 {
		r.Gate = RollbackP0
	} else if len(r.Of(P1)) > 1 {
		r.Gate = RollbackP1
	}
	return r
}

// Of returns the findings of those severities.
func (r Report) Of(severities ...Severity) []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return !slices.Contains(severities, f.Severity) })
}

// Summary returns the verdict with its counts.
func (r Report) Summary() string {
	return fmt.Sprintf("%s (P0: %d, P1: %d, P2: %d)", r.Gate, len(r.Of(P0)), len(r.Of(P1)), len(r.Of(P2)))
}

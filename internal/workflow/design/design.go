// Package design is the workflow that takes a brief to a set of design documents,
// written in parallel waves and held together by IDs.
package design

import (
	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// Options is what a design is started with, besides its brief. It is pinned.
type Options struct {
	Out  string         `json:"out"` // the documents' folder, from the project's root
	Mode designdoc.Mode `json:"mode"`
	// Stack, if set, is the user's answer on the stack, given ahead.
	Stack string `json:"stack,omitempty"`
}

// DefaultOut is Options.Out unless the user gives another.
const DefaultOut = "docs"

// Design returns once the documents have passed the gate, or the user has taken
// them as they are.
func Design(s *engine.Scope, brief string, opts Options, language string) {
	d := open(s, brief, opts, language)
	if opts.Mode == designdoc.Brownfield {
		d.carryOut(research)
		d.carryOut(gapAnalysis)
	}
	d.agreeOnRequirements()
	d.agreeOnStack()
	for {
		// The user's edits may leave work for a wave that is past.
		for pass := 0; pass == 0 || len(d.owed) > 0 && pass < maxReturns; pass++ {
			for _, wave := range waves() {
				d.carryOut(wave...)
			}
			d.exchange(nil)
		}
		report := d.review()
		if report.Gate == designdoc.Pass || !d.rollBack(report) {
			d.conclude(report)
			return
		}
	}
}

// design is one run of Design.
type design struct {
	Options
	s        *engine.Scope
	brief    string
	language string // as configured
	headings string // their language: en or ja

	set       *designdoc.Set // the documents, as the user's checkout has them
	original  *designdoc.Set // and as it had them at the start
	project   designdoc.Project
	commit    string
	committed designdoc.Files     // what commit has of them
	theirs    map[string]edits    // by file
	dropped   []string            // the IDs that the user has deleted
	dangling  []designdoc.Finding // references to those, which the requirements role was told of

	summary   string          // the requirements role's, for wave A
	proposal  designdoc.Stack // what it found named in the brief
	decisions []steps.Decision
	overruled []string

	owed     map[string][]debt // by role
	before   *designdoc.Set    // the wave in hand
	authors  map[string]string // who changed each file in the wave in hand
	attempts map[string]int
	skipped  []string

	gate
}

func open(s *engine.Scope, brief string, opts Options, language string) *design {
	d := &design{
		Options: opts, s: s, brief: brief, language: language, commit: s.Base(), set: &designdoc.Set{},
		theirs: map[string]edits{}, owed: map[string][]debt{}, attempts: map[string]int{},
	}
	d.headings = steps.Language(s, brief, language)
	s.SetTasks(Tasks(opts.Mode))
	d.exchange(nil)
	d.original, d.project.Mode = d.set, opts.Mode
	if board, ok := d.set.Files[designdoc.BlackboardFile]; ok {
		s.Report("before/"+designdoc.BlackboardFile, board)
	}
	s.Say(journal.Info, "%s, in %s/", opts.Mode, opts.Out)
	d.owe(designdoc.ByRequirements, debt{Text: prompts.Render("for-brief", opts.Mode)})
	if opts.Mode == designdoc.Brownfield {
		d.owe(designdoc.ByResearch, debt{Text: prompts.Render("for-brief", "")})
		d.owe(designdoc.ByGapAnalysis, debt{Text: prompts.Render("for-brief", "")})
	} else if d.project.Scope = nil; d.set.Files.Any() {
		d.oweAll(requirements, prompts.Render("for-brief", ""))
	}
	return d
}

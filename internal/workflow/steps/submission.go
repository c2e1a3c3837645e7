package steps

import (
	"slices"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/toolchain"
)

// Submission is what a judge is told about a change.
type Submission struct {
	Purpose string // what the change is for
	Files   []engine.File
	Checks  check.Report // as tewake ran them
}

type submissionView struct {
	Submission
	Declared []role.ExtraFile
	Concerns []toolchain.Concern
	Empty    bool
}

// Read has the judge review a range of commits, whose author declared those files.
func (j *Judge) Read(s *engine.Scope, work engine.Range, declared []role.ExtraFile, sub Submission) Review {
	view := submissionView{sub, declared, s.Audit(work.From, work.To), work.From == work.To}
	return j.Review(s, engine.Input[role.Judgement]{
		Prompt: requests.Render("submission", view),
		Files:  slices.Concat([]engine.File{ChangeDiff(work.From, work.To)}, sub.Files, FilesOf(CheckEvidence(sub.Checks, ""))),
		Commit: work.To,
	})
}

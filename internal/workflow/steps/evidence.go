package steps

import (
	"path"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/engine"
)

// Evidence is one reason why work came back. The request carries the gist, and
// the files the rest.
type Evidence struct {
	Gist  string
	Files []engine.File
}

// FilesOf returns the files of all the evidence.
func FilesOf(evidence []Evidence) (files []engine.File) {
	for _, e := range evidence {
		files = append(files, e.Files...)
	}
	return files
}

// CheckEvidence returns the failures of a report. where completes "failed ...".
func CheckEvidence(report check.Report, where string) (evidence []Evidence) {
	for _, failure := range report.Failures() {
		name := "check-" + failure.Name
		evidence = append(evidence, Evidence{
			Gist: requests.Render("check-gist", failedCheck{failure, where}),
			Files: []engine.File{
				{Name: name + ".md", Text: requests.Render("check", failure)},
				{Name: name + ".log", Copy: failure.Log, Text: failure.Excerpt},
			},
		})
	}
	return evidence
}

type failedCheck struct {
	check.Result
	Where string
}

// FileChecks writes a report for each check under folder.
func FileChecks(s *engine.Scope, folder string, report check.Report) {
	for _, result := range report {
		name := "check-" + result.Name
		switch result.Name {
		case "test":
			name = "test-runner"
		case "lint":
			name = "linter"
		}
		s.Report(path.Join(folder, name, "result-N.md"), requests.Render("check", result))
	}
}

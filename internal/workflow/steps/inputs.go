package steps

import "github.com/tewake/tewake/internal/engine"

// The input files that several workflows' prompts know by name.

// ChangeDiff returns one piece of work as an input file.
func ChangeDiff(from, to string) engine.File {
	return engine.File{Name: "change.diff", Diff: &engine.Range{From: from, To: to}}
}

// RunDiff returns all of the run's own work up to commit as an input file.
func RunDiff(s *engine.Scope, commit string) engine.File {
	return engine.File{Name: "run.diff", Diff: &engine.Range{From: s.Origin(), To: commit}}
}

// File returns the implementer's account as an input file.
func (i Implementation) File() engine.File {
	return engine.File{Name: "implementer.md", Text: Document(Implementer.Name, i.Account)}
}

package steps

import (
	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/planfile"
)

// Plan is what building works from.
type Plan struct {
	Tasks       []planfile.Task
	Document    string
	Exploration string
	Decisions   []Decision
	Approved    bool     // by a person
	Implements  []string `json:",omitempty"`

	// Mending is the ID of the task that must make the base's Failures pass.
	Mending  string
	Failures check.Report
}

// Files returns the plan as input files.
func (p *Plan) Files() (files []engine.File) {
	if p.Document != "" {
		files = append(files, engine.File{Name: "plan.md", Text: p.Document})
	}
	if p.Exploration != "" {
		files = append(files, engine.File{Name: "exploration.md", Text: p.Exploration})
	}
	return files
}

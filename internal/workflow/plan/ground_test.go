package plan

import (
	"testing"
	"testing/fstest"

	"github.com/tewake/tewake/internal/planfile"
)

func TestGroundingFindsAFileInEitherSpelling(t *testing.T) {
	const written, stored = "caf\u00e9/menu.md", "cafe\u0301/menu.md"
	p := project{fstest.MapFS{stored: {Data: []byte("tea")}}, []string{stored}}
	task := planfile.Task{ID: "1", Files: []string{written}, Landmarks: []planfile.Landmark{{File: written, Text: "tea"}}}
	if problems := p.groundSteps([]planfile.Task{task}); len(problems) > 0 {
		t.Errorf("the step is refused: %v", problems)
	}
	task.New = task.Files
	if problems := p.groundSteps([]planfile.Task{task}); len(problems) != 1 {
		t.Errorf("marked new, the file that exists gives %v", problems)
	}
}

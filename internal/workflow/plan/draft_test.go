package plan

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// awkward is what a model might write that means something in a plan.
var awkward = []string{
	"plain", "日本語", "\n", "\n\n", " ", "`", "```", "~~~", "|", "<!--", "<pre>", "\\", "**", "# ", "## 3. Steps", "### Step 9: ", "ステップ1",
	"- [ ] T001 ", "1. ", "- Files: `x.go`", "Blocked by: 7", "---", "===", "| ID | Task |\n|---|---|\n| 1 | x |",
}

func randomDraft(random *rand.Rand) (draft, func() string) {
	words := func() string {
		s := ""
		for range random.IntN(4) {
			s += awkward[random.IntN(len(awkward))]
		}
		return s + "w"
	}
	d := draft{
		Account: role.Account{Summary: words()}, Title: words(), Structure: words(), Dependencies: words(), Conventions: words(), Tests: words(),
		Risks: []risk{{role.High, words(), words()}}, Alternatives: []alternative{{words(), words()}},
	}
	for i := range 1 + random.IntN(5) {
		s := step{ID: fmt.Sprint("s", i), Title: words(), Description: words(), DoneWhen: words(), Files: []stepFile{
			{Path: fmt.Sprintf("new dir/%d.go", i), New: true, Change: words()}, {Path: "app/[id]/__init__.py", Landmark: words()},
		}}
		if i > 0 && random.IntN(2) == 0 {
			s.BlockedBy = []string{fmt.Sprint("s", random.IntN(i))}
		}
		d.Steps = append(d.Steps, s)
	}
	random.Shuffle(len(d.Steps), func(i, j int) { d.Steps[i], d.Steps[j] = d.Steps[j], d.Steps[i] })
	return d, words
}

func TestAWrittenPlanReadsBackAsTheSameTasks(t *testing.T) {
	for seed := range uint64(500) {
		d, words := randomDraft(rand.New(rand.NewPCG(seed, 0)))
		expert := &member{findings: research{Claims: []claim{{words(), "a.go", words()}}, Risks: []risk{{role.Low, words(), ""}}}}
		team := &team{
			language: []string{"en", "ja"}[seed%2], experts: []*member{expert, expert, expert},
			writer: &member{desk: &steps.Desk{Decisions: []steps.Decision{{Question: words(), Answer: words()}}}},
		}
		document, want := team.render(d), d.tasks()
		read, err := planfile.Read("plan.md", strings.NewReader(document))
		if err != nil || planfile.Digest(read.Tasks) != planfile.Digest(want) {
			t.Fatalf("seed %d: %v\n got %+v\nwant %+v\n%s", seed, err, read.Tasks, want, document)
		}
		for i, task := range want {
			if slices.ContainsFunc(task.BlockedBy, func(id string) bool { return id >= task.ID }) {
				t.Errorf("seed %d: step %d comes before a blocker of %q", seed, i+1, task.BlockedBy)
			}
		}
	}
}

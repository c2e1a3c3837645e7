package planfile

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// ownDocument lays out a whole plan, with prose in every other section.
func ownDocument(tasks []Task, language, prose string) string {
	steps, header := "Steps", "File | Change | Steps"
	if language == "ja" {
		steps, header = "手順", "ファイル | 変更 | ステップ"
	}
	safe, cell := Prose(prose), Cell(prose)
	return strings.Join([]string{
		"# Step 1: A plan", "## 1. Findings", "### Structure", safe, "## 2. Files",
		"| " + header + " |\n|---|---|---|\n| " + cell + " | " + cell + " | 1 |",
		"## 3. " + steps, Steps(tasks, language), "## 4. Test plan", safe, "## 5. Risks", "- " + safe, "## 6. Alternatives", safe,
	}, "\n\n") + "\n"
}

func checkDocument(t *testing.T, tasks []Task, language, prose string) {
	t.Helper()
	if once := Prose(prose); Prose(once) != once {
		t.Fatalf("Prose of %q is %q, then %q", prose, once, Prose(once))
	}
	var want []Task
	for _, task := range tasks {
		normal := Normal(task)
		if again := Normal(normal); !reflect.DeepEqual(again, normal) {
			t.Fatalf("Normal is\n%#v, then\n%#v", normal, again)
		}
		want = append(want, normal)
	}
	content := ownDocument(tasks, language, prose)
	if got := mustRead(t, content); !reflect.DeepEqual(got, want) {
		t.Fatalf("\n got %#v\nwant %#v\nfrom\n%s", got, want, content)
	}
}

// hostile draws text from what means something in a plan.
var hostile = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{
		"\n", "\n", "\n", "\n\n", "\r", " ", "    ", "\t", "\u3000", "\x1b[1m", "\xff", "- ", "1. ", "> ", "#", "### ", "## 3. Steps", "Step 2: x", "ステップ１：",
		"```", "````", "```go", "~~~", "`", "**", `\`, "|", ":", ",", "(", ")", "(new)", "](", " in ", "---", "===", "<!--", "-->", "<pre>", "<div>", plain,
		"- [ ] T001 x", "- [x] 1. x", "[x]", "✅", "(done)", "Files: a.go", "**Blocked by:** 9", "完了条件：", "Status: done", "none", "a.go", "a/b", ":12", "2",
	}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 10).Draw(t, "pieces"), "")
})

var hostileTasks = rapid.Custom(func(t *rapid.T) []Task {
	var tasks []Task
	for range rapid.IntRange(1, 4).Draw(t, "count") {
		next := Task{
			ID: strconv.Itoa(len(tasks) + 1), Title: hostile.Draw(t, "title"), Description: hostile.Draw(t, "description"),
			DoneWhen: hostile.Draw(t, "done when"), Done: rapid.Bool().Draw(t, "done"),
			Files: rapid.SliceOfN(hostile, 0, 2).Draw(t, "files"), New: rapid.SliceOfN(hostile, 0, 2).Draw(t, "new"),
			Landmarks: []Landmark{{hostile.Draw(t, "file"), hostile.Draw(t, "code")}},
		}
		if normalLine(next.Title) == "" {
			next.Title = "t"
		}
		if Validate([]Task{Normal(next)}) != nil {
			next.Files, next.New = nil, nil
		}
		for _, earlier := range tasks {
			if rapid.Bool().Draw(t, "blocked") {
				next.BlockedBy = append(next.BlockedBy, earlier.ID)
			}
		}
		tasks = append(tasks, next)
	}
	return tasks
})

func TestStepsReadBack(t *testing.T) {
	for seed := range 2000 {
		checkDocument(t, hostileTasks.Example(seed), []string{"en", "ja"}[seed%2], hostile.Example(seed))
	}
}

var threeSteps = []Task{
	{ID: "1", Title: "Parse", Files: []string{"a.go", "b.go"}, New: []string{"b.go"}, Landmarks: []Landmark{{"a.go", "func main() {"}}, DoneWhen: "It parses", Description: "Mind EOF."},
	{ID: "2", Title: "Check", BlockedBy: []string{"1"}},
	{ID: "3", Title: "Print", BlockedBy: []string{"2"}},
}

func TestSteps(t *testing.T) {
	want := "### Step 1: Parse\n\n- Files: `a.go`, `b.go` (new)\n- Landmark: `a.go` → `func main() {`\n- Blocked by: none\n- Done when: It parses\n\nMind EOF.\n\n" +
		"### Step 2: Check\n\n- Blocked by: 1 (Parse)\n"
	if got := Steps(threeSteps[:2], "en"); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestProseKeepsOrdinaryText(t *testing.T) {
	const ordinary = "Use `a | b`:\n\n- one\n  1. two\n\n```sh\n# Step 1: run\n```\n\n| Name | Size |\n|---|---|\n| a | 1 |"
	if got := Prose(ordinary); got != ordinary {
		t.Errorf("got:\n%s", got)
	}
}

func TestEditsByHand(t *testing.T) {
	const last, three = "## 4. Test plan", "1 Parse<; 2 Check<1; 3 Print<2"
	for _, tc := range []struct {
		edit       []string
		want, line string // the reading, or else the line that the error names
	}{
		{edit: []string{last, "###step 4 - Ship\n" + last}, want: three + "; 4 Ship<3"},
		{edit: []string{"2: Check", "2: Lint ✅"}, want: "1 Parse<; x2 Lint<1; 3 Print<2"},
		{edit: []string{"2 (Check)", "1、２"}, want: "1 Parse<; 2 Check<1; 3 Print<1,2"},
		{edit: []string{last, "### Ship\n" + last}, line: "### Ship"},
		{edit: []string{last, "#### Step 4: Ship\n" + last}, line: "#### Step 4: Ship"},
		{edit: []string{last, "**Step 4: Ship**\n" + last}, line: "**Step 4: Ship**"},
		{edit: []string{last, last + "\n### Step 4: Ship"}, line: "### Step 4: Ship"},
		{edit: []string{"### Step 3: Print", ""}, line: "- Blocked by: 2 (Check)"},
		{edit: []string{"### Step 2: Check\n\n- Blocked by: 1 (Parse)", ""}, line: "- Blocked by: 2 (Check)"},
		{edit: []string{"Step 3", "Step 4", "### Step 2", "### Step 2: Plan\n### Step 3"}, line: "- Blocked by: 2 (Check)"},
		{edit: []string{"Step 3", "Step 2"}, line: "### Step 2: Print"},
		{edit: []string{"`a.go`, `b.go` (new)", "the parser"}, line: "- Files: the parser"},
		{edit: []string{"Mind EOF.", "```go"}, line: "```go"},
	} {
		content := strings.NewReplacer(tc.edit...).Replace(ownDocument(threeSteps, "en", "Notes."))
		plan, err := Read("plan.md", strings.NewReader(content))
		if tc.line != "" {
			wantFault(t, err, "plan.md:"+strconv.Itoa(slices.Index(strings.Split(content, "\n"), tc.line)+1)+":")
		} else if got := sketch(plan.Tasks); got != tc.want {
			t.Errorf("%q reads as %s, %v", tc.edit, got, err)
		}
	}
}

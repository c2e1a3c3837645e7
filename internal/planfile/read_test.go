package planfile

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/fault"
)

const (
	head  = "| ID | Task | blockedBy |\n|---|---|---|\n"
	row1  = "| 1 | Parse | - |\n"
	row2  = "| 2 | Print | 1 |\n"
	plain = head + row1 + row2
)

func mustRead(t *testing.T, content string) []Task {
	t.Helper()
	plan, err := Read("plan.md", strings.NewReader(content))
	if err != nil {
		t.Fatalf("%v, in:\n%s", err, content)
	}
	return plan.Tasks
}

// wantFault checks that err is the user's to mend, and says each of the parts.
func wantFault(t *testing.T, err error, parts ...string) {
	t.Helper()
	input, ok := errors.AsType[*fault.Input](err)
	if !ok || input.Hint == "" {
		t.Fatalf("got %#v, want a fault with a remedy", err)
	}
	for _, part := range parts {
		if !strings.Contains(input.Message, part) {
			t.Errorf("the error lacks %q: %s", part, input.Message)
		}
	}
}

func TestWaysToWriteOnePlan(t *testing.T) {
	want := []Task{{ID: "1", Title: "Parse"}, {ID: "2", Title: "Print", BlockedBy: []string{"1"}}}
	for name, content := range map[string]string{
		"plain":             plain,
		"Windows":           "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"coloured":          head + "\x1b[32m| 1 | Parse | - |\x1b[0m\n" + row2,
		"no final newline":  strings.TrimSpace(plain),
		"text around":       "# Plan\nEither a | b:\n" + plain + "That is all.\n\nOr a | b.\n",
		"rule below":        plain + "---\n",
		"in a list":         "- Tasks:\n" + plain,
		"in a quote":        "> " + strings.ReplaceAll(plain, "\n", "\n> "),
		"in details":        "<details>\n" + plain + "</details>\n",
		"empty rows":        head + "| | | |\n" + row1 + "||\n" + row2,
		"blank lines":       head + "\n" + row1 + "\n\n" + row2,
		"comment between":   head + row1 + "<!--\n| 9 | Dropped | - |\n-->\n" + row2,
		"rule between":      head + row1 + "|---|---|---|\n" + row2,
		"label between":     head + "| **Phase 1** | | |\n" + row1 + row2,
		"no outer pipes":    "ID | Task | blockedBy\n:-- | --- | --:\n1 | Parse | -\n2 | Print | 1\n",
		"short row":         head + "| 1 | Parse |\n| 2 | Print | 1 | |\n",
		"full-width pipes":  strings.ReplaceAll(plain, "|", "｜"),
		"other headers":     "| **Task_ID** | TITLE | Depends-On |\n|-|-|-|\n" + row1 + row2,
		"task as ID":        "| Task | Description | Blocked by |\n|-|-|-|\n" + row1 + row2,
		"Japanese":          "| 番号 | タスク名 | 依存（ID） |\n|-|-|-|\n| １ | Parse | なし |\n| ２ | Print | タスク１ |\n",
		"other order":       "| blockedBy | Task | # |\n|-|-|-|\n| — | Parse | **1** |\n| #1 | Print | `2` |\n",
		"sequential":        "| No. | Task |\n|-|-|\n| 1. | Parse |\n| #2 | Print |\n",
		"phases":            "## Phase 1\n" + head + row1 + "## Phase 2: Verification\n" + head + row2,
		"phases, no gap":    head + row1 + "**Later**\n" + head + row2,
		"sequential phases": "| ID | Task |\n|-|-|\n| 1 | Parse |\n\n| id | task |\n|-|-|\n| 2 | Print |\n",
		"fenced example":    "```md\n" + head + "| 9 | Example | - |\n```\n" + plain,
		"risks":             plain + "\n| ID | Risk | Task |\n|-|-|-|\n| R1 | Slow | 1 |\n\n| ID | Title | Impact |\n|-|-|-|\n| R2 | Big | low |\n",
		"verification":      plain + "## 5. Verification\n| # | Task |\n|-|-|\n| 1 | Run it |\n## Try\n| # | Step | Expected |\n|-|-|-|\n| 1 | Run | ok |\n",
		"other table below": plain + "| File | Change |\n|-|-|\n| a.go | new |\n",
	} {
		t.Run(name, func(t *testing.T) {
			if got := mustRead(t, content); !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestColumns(t *testing.T) {
	content := "| ID | Task | Owner | Files | Done when | Details | 状態 |\n|-|-|-|-|-|-|-|\n" +
		"| a | Pipe `x \\| y` into __init__ | Kim | x.go, the tests | It **works** | Mind EOF | 完了 |\n"
	want := Plan{Text: content, Tasks: []Task{{
		ID: "a", Title: "Pipe `x | y` into __init__", Files: []string{"x.go"}, DoneWhen: "It **works**", Done: true,
		Description: "Mind EOF\nOwner: Kim\nFiles: x.go, the tests",
	}}}
	if got, err := Read("plan.md", strings.NewReader("\ufeff"+content)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

// blockersOf reads cell as the blockers of a task that follows those with ids.
func blockersOf(ids, cell string) (string, error) {
	content := head
	for id := range strings.SplitSeq(ids, ",") {
		content += "| " + id + " | t | |\n"
	}
	plan, err := Read("plan.md", strings.NewReader(content+"| last | t | "+cell+" |\n"))
	if err != nil {
		return "", err
	}
	return strings.Join(plan.Tasks[len(plan.Tasks)-1].BlockedBy, ","), nil
}

func TestBlockers(t *testing.T) {
	for _, tc := range []struct {
		ids, want string
		cells     []string
	}{
		{"1,2,3", "", []string{"", "-", "—", "ー", "None", "なし", "（なし）", "N/A", "`-`", "[]", "none (can start now)"}},
		{"1,2,3", "1,3", []string{
			"1,3", "1、3", "１，３", "1 3", "1\u30003", "#1, #3", "Task 1 and Task 3", "tasks 1 & 3", "**1**, `3`", "1<br>3", "[1, 3]",
			"01; 03", "1, 3, 1", "1 (the parser), 3", "タスク1とタスク3", "[1](#one), 3",
		}},
		{"1,2,3", "1,2,3", []string{"1-3", "1〜3", "１～３", "1 - 3", "1–3", "1..3", "#1-#3", "Tasks 1 to 3", "1, 2-3", "Task 1 - Task 3"}},
		{"1,9,2,3", "1,2,3", []string{"1-3"}},
		{"T01,T02,T03", "T01,T02,T03", []string{"T01-T03", "t1~3", "1, 2, Task 3"}},
		{"T-1,T-2,T-3", "T-1,T-2,T-3", []string{"T-1-T-3", "T-1〜T-3"}},
		{"1.1,1.2,1.10", "1.1,1.10", []string{"1.1, 1.10"}},
		{"1,2,3,1-3", "1-3", []string{"1-3"}},
		{"Task 1,set up", "Task 1,set up", []string{"Task 1, set up", "1, Set Up"}},
	} {
		for _, cell := range tc.cells {
			if got, err := blockersOf(tc.ids, cell); got != tc.want || err != nil {
				t.Errorf("among %s, %q reads as %q, %v", tc.ids, cell, got, err)
			}
		}
	}
}

func TestUnclearBlockersAreRefused(t *testing.T) {
	for _, tc := range [][2]string{
		{"1,2,3", "4"}, {"1,2,3", "3-1"}, {"1,3", "1-3"}, {"1,2,3,1-1", "1-3"}, {"1,2,3", "all"}, {"1,2,3", "1 or 2"},
		{"1,2,3", "1 (not 2)"}, {"1,2,3", "`1`-`3`"}, {"1,2,3", "1-99999999999"}, {"01,001", "1"},
		{"1,2,3", strings.Repeat("1-3,", maxMentions)},
	} {
		t.Run(fmt.Sprintf("%.20s", tc[1]), func(t *testing.T) {
			_, err := blockersOf(tc[0], tc[1])
			wantFault(t, err, "unknown blocker")
		})
	}
}

func TestFiles(t *testing.T) {
	for cell, want := range map[string][]string{
		"-": nil, "なし": nil, "TBD": nil, "テスト一式": nil,
		"a.go, b.go":                   {"a.go", "b.go"},
		"a.go b.go、c.go，./d/":          {"a.go", "b.go", "c.go", "d"},
		"a.go<br>b.go<BR />a.go":       {"a.go", "b.go"},
		"`my docs/a, b.md`, `c.go`":    {"my docs/a, b.md", "c.go"},
		"pkg/__init__.py, **/x/**":     {"pkg/__init__.py", "**/x/**"},
		`pkg/\_\_init\_\_.py cmd/\*\*`: {"pkg/__init__.py", "cmd/**"},
		"**a.go**, **`b.go`**":         {"a.go", "b.go"},
		"src/*.{ts,tsx}, Makefile":     {"src/*.{ts,tsx}", "Makefile"},
		"app/(shop)/[id]/page.tsx":     {"app/(shop)/[id]/page.tsx"},
		"`a.go` (new), b.go（新規）":       {"a.go", "b.go"},
		"[a.go](../a.go) and b.go":     {"a.go", "b.go"},
		`src\main.go`:                  {"src/main.go"},
		"LICENSE, docs":                {"LICENSE", "docs"},
		"`a.go`, LICENSE":              {"a.go", "LICENSE"},
		"`a.go` new, `b.go`":           {"a.go", "b.go"},
		"設計/概要.md":                     {"設計/概要.md"},
		"**":                           {"**"},
		".":                            {"**"},
	} {
		got := mustRead(t, "| ID | Task | Files |\n|-|-|-|\n| 1 | t | "+cell+" |\n")[0].Files
		if !slices.Equal(got, want) {
			t.Errorf("%q reads as %q, want %q", cell, got, want)
		}
	}
}

func TestStatus(t *testing.T) {
	for want, cells := range map[bool][]string{
		true:  {"done", "DONE", "Completed", "**done**", "完了", "済", "完了済み", "[x]", "[X]", "- [x]", "✅", "✅ Done", "🟢 done", "Done (#12)"},
		false: {"", "-", "pending", "not done", "undone", "incomplete", "done?", "done soon", "[ ]", "未完了", "完了予定", "未済", "failed", "skipped"},
	} {
		for _, cell := range cells {
			if got := mustRead(t, "| ID | Task | Status |\n|-|-|-|\n| 1 | t | "+cell+" |\n")[0].Done; got != want {
				t.Errorf("%q reads as done = %t", cell, got)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for name, tc := range map[string]struct{ content, want string }{
		"empty":          {"", "plan.md is empty"},
		"header only":    {head, "plan.md has no task table"},
		"only fenced":    {"```\n" + plain + "```\n", "plan.md has no task table"},
		"unclosed fence": {"text\n\n```sh\nls\n\n" + plain, "plan.md:3: the code fence"},
		"stray pipe":     {head + "| 1 | Run `a | b` | - |\n", "plan.md:3: the row has 4 cells, but the header has 3"},
		"two readings":   {plain + "\n| ID | Task |\n|-|-|\n| 3 | x |\n", "plan.md:6: this task table has other columns than the one on line 1"},
		"duplicate":      {plain + row1, `plan.md:5: duplicate task ID "1"`},
		"no ID":          {plain + "| | More | |\n", `plan.md:5: the task "More" has no ID`},
		"cycle":          {head + "| 1 | a | 2 |\n" + row2, "plan.md:3: the blockers form a cycle: 1 -> 2 -> 1"},
		"outside":        {"| ID | Task | Files |\n|-|-|-|\n| 1 | t | ../x |\n", `plan.md:3: task 1: the path "../x" is outside`},
		"UTF-16":         {"\xff\xfe|\x00", "plan.md is UTF-16"},
		"Shift_JIS":      {head + "| 1 | \x8d\xec\x90\xac | - |\n", "plan.md:3: the text is not UTF-8"},
		"too large":      {strings.Repeat("x", MaxBytes+1), "limit of 2 MiB"},
		"too many":       {chain(MaxTasks + 1), "limit of 2000 tasks"},
		"too deep":       {strings.Repeat(">", 10_000), "nested too deeply"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Read("plan.md", strings.NewReader(tc.content))
			wantFault(t, err, tc.want)
		})
	}
}

// chain returns a plan of n tasks, each blocked by the two before it.
func chain(n int) string {
	var b strings.Builder
	b.WriteString("| ID | Task | blockedBy | Files | Status |\n|-|-|-|-|-|\n| 1 | Start | - | | done |\n")
	for i := 2; i <= n; i++ {
		fmt.Fprintf(&b, "| %d | Pipe `a \\| b` through step %[1]d | %d, #%d | `p%[1]d/a.go`, p%[1]d/** | pending |\n", i, i-1, max(1, i-2))
	}
	return b.String()
}

func TestLargestPlan(t *testing.T) {
	if got := len(Waves(mustRead(t, chain(MaxTasks)))); got != MaxTasks-1 {
		t.Errorf("got %d waves", got)
	}
}

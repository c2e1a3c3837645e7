package planfile

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
)

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".md")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// sketch writes each task as "ID Title<blockers", with an x if it is done.
func sketch(tasks []Task) string {
	var parts []string
	for _, t := range tasks {
		parts = append(parts, fmt.Sprintf("%s%s %s<%s", map[bool]string{true: "x"}[t.Done], t.ID, t.Title, strings.Join(t.BlockedBy, ",")))
	}
	return strings.Join(parts, "; ")
}

var shapes = map[string]string{
	"speckit": "xT001 Create the module<; T002 Add the book in src/book.py<T001; T003 [US1] Add the reader<T001; " +
		"T004 Add the loan (depends on T002)<T001,T002; xT005 Lend a book<T002,T003,T004; T006 Write the guide<T002,T003,T004,T005",
	"kiro":     "x1 蔵書の登録<; 2 貸出<1; 3 返却<1; 4 案内を書く<2,3",
	"openspec": "x1 Catalogue<; 2 Loans<1; 3 Validation<2",
	"headings": "x1 Model a loan<; 2 Lend<1; 3 Remind<",
	"list":     "1 貸出を作る<; 2 返却を作る<1; x3 案内を書く<1",
	"numbered": "1 Lend<; 2 Return<1",
	"phases":   "1 Shelves<; 2 Loans<1; 3 Testing<2",
	"steps-ja": "1 `shelf.py` を書く<; 2 動作確認<1",
	"table-ja": "x1 棚を作る<; 2 貸出<1; 3 返却<1; 4 案内を書く<1,2,3",
}

func TestShapes(t *testing.T) {
	for name, want := range shapes {
		content := fixture(t, name)
		for _, saved := range []string{content, "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n"), strings.ReplaceAll(content, "\n", "  \n")} {
			if got := sketch(mustRead(t, saved)); got != want {
				t.Errorf("%s:\n got %s\nwant %s", name, got, want)
			}
		}
	}
}

func TestWaysToWriteSteps(t *testing.T) {
	for _, content := range []string{
		"## STEP 1. a\n## step 2) b", "## ステップ１：a\n##　ステップ２　b", "## フェーズ1: a\n##フェーズ2: b", "# Phase 1 — a #\n# Phase 2 — b",
		"## 🔧 **Step 1: a**\n## **Step 2:** b", "Step 1: a\n---\n\nStep 2: b\n---", "## Steps\n1. a\n1. b", "## Plan\n1) a\n2) b",
		"## Steps\n- [ ] **Step 1**: a\n- [ ] Step 2: b", "## Steps\n1. a\n2. b\n\n**Verification:**\n1. c",
		"## Steps\n1. x\n2. y\n## Step 1: a\n## Step 2: b", "## Phase 1: a\n- [ ] 1. x\n## Phase 2: b\n- [ ] 1. y",
		"## Phase 1\n- [ ] 1. a\n## Phase 2\n- [ ] 2. b", "## Step 1: a\n<!--\n## Step 9: x\n-->\n## Step 2: b\n```sh\nls\n",
	} {
		if got := sketch(mustRead(t, content)); got != "1 a<; 2 b<1" {
			t.Errorf("%q reads as %s", content, got)
		}
	}
}

func TestOddLists(t *testing.T) {
	for _, tc := range [][2]string{
		{"-\u00a0[\u00a0]\u00a0T001\u00a0[P]\u00a0a\n-[ ] T002 [P] b\n-[link](x)", "T001 a<; T002 b<"},
		{"- [ x] T001 a\n- [>] T002 b\n- [  ] T003 c\n- [!] T004 d", "xT001 a<; T002 b<T001; T003 c<T002; T004 d<T003"},
		{"- [ ] ~~T001 a~~\n- [ ] ✅ T002 b\n- [ ] [US1] [P] T003 c\n- [ ] [P] T004 d", "xT001 a<; xT002 b<T001; T003 c<T002; T004 d<T002"},
		{"## Setup\n- [ ] T001 a\n## Validation\n- [ ] T002 b\n- [x] T001 has a test", "T001 a<; T002 b<T001"},
		{"- [x] T001 a\n- [ ] T002 b\n\n" + head + "| T001 | a | - |\n| T002 | b | - |", "xT001 a<; T002 b<"},
		{"## 1. a\n- [x] 1.1 x\n- [ ] 1.2 y", "1 a<"},
		{"## 1. Tasks\n- [ ] 1. a\n  - [ ] 1.1 x\n- [ ] 2. b", "1 a<; 2 b<1"},
		{"- [ ] 1. a\n  - [ ] 1.1 x\n- [ ] 2. b\n- [ ] 3. c\n  - _Depends: 1.1, 3.1_", "1 a<; 2 b<1; 3 c<2,1"},
		{"## Step 1: a\n## Step 2: b\n-\u00a0Depends on: none", "1 a<; 2 b<"},
		// A deleted task leaves a gap, and numbers in a body do not fill it.
		{"# A\n## Task 1: a\n2. x\n\n**Step 2: y**\n### 2. z\n## Task 3: c", "1 a<; 3 c<1"},
		{"- [ ] 1. a\n  2. x\n- [ ] 3. c", "1 a<; 3 c<1"},
	} {
		if got := sketch(mustRead(t, tc[0])); got != tc[1] {
			t.Errorf("%q reads as %s, want %s", tc[0], got, tc[1])
		}
	}
}

func TestBodies(t *testing.T) {
	headings, list := mustRead(t, fixture(t, "headings")), mustRead(t, fixture(t, "list"))
	for i, tc := range [][2]any{
		{headings[0].Files, []string{"src/loan.ts", "src/book.ts", "loan.test.ts"}},
		{headings[0].New, []string{"src/loan.ts"}},
		{headings[1].Files, []string(nil)},
		{headings[1].Hints, []string{"src/desk.ts"}},
		{headings[1].DoneWhen, "a lent book is out"},
		{headings[2].Files, []string{"src/mail.ts", "src/cron.ts"}},
		{headings[2].New, []string{"src/mail.ts"}},
		{headings[2].Landmarks, []Landmark{{"src/cron.ts", "daily(() => {"}}},
		{mustRead(t, "# A\n## Phase 1: a\n1. x\n   - File: a.go\n2. y")[0].Files, []string(nil)},
		{mustRead(t, "# A\n## Step 1: a\nDone when: x\nDone when: none\nDone when: y")[0].DoneWhen, "x\ny"},
		{mustRead(t, "## Step 1: a\n## Step 2: b\n## Step 3: c\nDepends on: 2\nDepends on: 1")[2].BlockedBy, []string{"2", "1"}},
		{mustRead(t, "- [ ] T001 a\nwrapped\n  - b\n\nno part of it")[0].Description, "wrapped\n  - b"},
		{list[0].Files, []string(nil)},
		{strings.HasSuffix(list[0].Description, "type Loan struct{}\n```"), true},
		{mustRead(t, fixture(t, "speckit"))[1].Description, "- It has an ISBN"},
		{mustRead(t, fixture(t, "kiro"))[1].Description, "- [x] 2.1 期限を決める\n  - _Requirements: 1.2_\n- [ ]* 2.2 延滞を試す"},
	} {
		if !reflect.DeepEqual(tc[0], tc[1]) {
			t.Errorf("case %d: got %#v, want %#v", i, tc[0], tc[1])
		}
	}
}

func TestUnreadable(t *testing.T) {
	for content, want := range map[string]string{
		"# Phase 5\nMake it fast.":                                    "has no task table",
		"# A\n## Risks\n1. a\n## 検証手順\n### 1. b":                      "has no task table",
		"## Step 1: a\n## Step 1: b":                                  ":2: this task has the same number",
		"## Phase 1: a\n## Task 2: b":                                 ":2: the tasks could be",
		"## Steps\n1. a\n## Tasks\n1. b":                              ":4: the tasks could be",
		"# A\n## Step 1: a\n### Step 2: b":                            ":3: this heading is deeper",
		"- [ ] 1.1 a":                                                 ":1: this item is not below",
		"## Step 1: a\n## Step 2: b\nDepends on: the weather":         ":3: task 2 has the unknown blocker",
		"# A\n## Step 1: a\n```\n## Step 2: b":                        ":3: the code fence",
		"# A\n## Step 1: a\n```go\n## Step 2: b\n```go\nx\n```\ntext": ":3: the code fence",
		"# A\n## Step 1: a\n<!--\n## Step 2: b":                       ":3: the comment",
		fixture(t, "no-steps-ja"):                                     "has no task table",
		fixture(t, "unclosed-ja"):                                     ":11: the code fence",
		"# A\n## Step 1: a\n**Step 2: b**\n## Step 3: c":              ":3: this line has the number before the task on line 4",
		"# A\n## Validation\n### Step 1: a\n## Work\n### Step 2: b":   ":3: this line has the number before",
		"## 1. a\n- [ ] 1.1 x\n## 2. b\n- y\n## 3. c\n- [ ] 3.1 z":    ":3: this line has the number before",
		"## 1. a\n- [ ] x\n## 2. b\n- [ ] 2.1 y":                      ":1: this line has the number before",
		"- [ ] 1. a\n- 2. b\n- [ ] 3. c":                              ":2: this line has the number before",
		"- [ ] T001 a\n- T002 b\n- [ ] T003 c":                        ":2: this line has the number before",
		"- [ ] T001 a\n- [ ] T002 b\n\n" + head + "| T002 | b | - |":  ":6: the tasks could be those that start here or those on line 1",
		plain + "\n| ID | Task |\n|-|-|\n| 3 | x |\n":                 ":6: this task table",
	} {
		_, err := Read("plan.md", strings.NewReader("\ufeff"+content))
		if unreadable, ok := errors.AsType[*Unreadable](err); !ok || unreadable.Text != content {
			t.Fatalf("%q: got %v", content, err)
		}
		wantFault(t, err, want)
	}
}

func TestHardErrorsAreNotUnreadable(t *testing.T) {
	for want, content := range map[string]string{
		"is empty": " \n", "not UTF-8": "\x8d", "duplicate": plain + row1, "unknown blocker": head + row2,
		"cycle":             "## Step 1: a\nBlocked by: 2\n## Step 2: b",
		"limit of 2000":     generators["headings"](MaxTasks + 1),
		"nested too deeply": strings.Repeat("- ", 95) + "x" + strings.Repeat("\n", 1_000_000),
	} {
		_, err := Read("plan.md", strings.NewReader(content))
		if _, ok := errors.AsType[*Unreadable](err); ok {
			t.Errorf("%v is Unreadable", err)
		}
		wantFault(t, err, want)
	}
}

func FuzzRead(f *testing.F) {
	for name := range shapes {
		f.Add(fixture(f, name))
	}
	for _, generate := range generators {
		f.Add(generate(3))
	}
	f.Add("# リスク\n> 番号｜タスク｜依存｜ファイル\n> -｜-｜-｜-\n> １｜a｜なし｜`a` (b)<br>{c,d}\n> T2｜b｜1〜1｜\n```")
	f.Fuzz(func(t *testing.T, content string) {
		if len(content) < 4096 {
			checkDocument(t, []Task{{ID: "1", Title: "t" + content, Description: content}}, "en", content)
		}
		plan, err := Read("plan.md", strings.NewReader(content))
		if err != nil {
			wantFault(t, err, "plan.md")
			return
		}
		for i, task := range plan.Tasks { // a table has no columns for the rest
			plan.Tasks[i] = Task{
				ID: task.ID, Title: task.Title, Description: task.Description, Files: task.Files,
				BlockedBy: task.BlockedBy, DoneWhen: task.DoneWhen, Done: task.Done,
			}
		}
		checkRoundTrip(t, plan.Tasks)
	})
}

package planfile

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// columns holds the index of each column of a task table, or -1.
type columns struct {
	id, title, description, blockers, files, doneWhen, status int
}

// The names of columns as headerKey gives them, the best first.
var (
	idNames = []string{"id", "taskid", "タスクid", "#", "task#", "no", "taskno", "タスクno", "number", "番号", "タスク番号", "項番"}
	// taskNames may head the title or, beside another title, the ID.
	taskNames        = []string{"task", "tasks", "タスク", "step", "ステップ"}
	titleNames       = []string{"title", "taskname", "tasktitle", "taskdescription", "タスク名", "タスク内容", "作業", "作業内容", "作業項目", "タイトル", "件名"}
	descriptionNames = []string{"description", "details", "summary", "name", "説明", "詳細", "内容", "概要", "実装内容"}
	blockerNames     = []string{
		"blockedby", "blockers", "blocker", "dependson", "depends", "dependencies", "dependency", "deps", "requires", "prerequisites", "prerequisite", "after",
		"依存", "依存関係", "依存タスク", "依存先", "依存id", "前提", "前提タスク", "先行", "先行タスク", "ブロッカー", "ブロック元",
	}
	fileNames = []string{
		"files", "file", "paths", "path", "filepaths", "filepath", "targetfiles", "filestochange", "fileschanged", "changedfiles", "affectedfiles",
		"ファイル", "対象ファイル", "変更ファイル", "変更対象ファイル", "変更対象", "ファイルパス",
	}
	doneWhenNames = []string{"donewhen", "completioncriteria", "acceptancecriteria", "acceptance", "definitionofdone", "dod", "完了条件", "完了基準", "受け入れ条件", "受入条件", "受け入れ基準"}
	statusNames   = []string{"status", "state", "done", "progress", "状態", "ステータス", "状況", "進捗", "完了"}
	// otherSubjects head the main column of tables that only refer to tasks.
	otherSubjects = []string{"risk", "risks", "test", "testcase", "check", "verification", "requirement", "リスク", "テスト", "テストケース", "確認項目", "検証項目", "要件"}
	// otherDetails head columns that no task table has.
	otherDetails = []string{"likelihood", "probability", "expected", "expectedresult", "発生確率", "期待結果", "期待値"}
)

// headerKey returns a header without its case, width, spaces, punctuation,
// emphasis or remark in parentheses.
func headerKey(header string) string {
	header, _, _ = strings.Cut(fold(header), "(")
	return strings.Map(func(r rune) rune {
		if r == '#' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, header)
}

func (g grid) keys() []string {
	keys := make([]string, len(g.header.cells))
	for i, header := range g.header.cells {
		keys[i] = headerKey(header)
	}
	return keys
}

func isIDHeader(cell string) bool { return slices.Contains(idNames, headerKey(cell)) }

// otherSection matches the whole key of a heading under which lists hold no
// tasks. "Phase 3: Verification" is not one.
var otherSection = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\d*(manual|手動)?(risks?|verification|validation|testplan|リスク|検証|動作確認|テスト計画)` +
		`(and\w+|mitigations?|plan|steps|checklist|assessment|と.+|手順|方法|項目|計画|一覧)?$`)
})

// taskColumns finds the columns of g, and reports whether it is a task table.
func taskColumns(g grid) (columns, bool) {
	keys := g.keys()
	find := func(names []string) int {
		for _, name := range names {
			if i := slices.Index(keys, name); i >= 0 {
				return i
			}
		}
		return -1
	}
	c := columns{
		id: find(idNames), title: find(titleNames), description: find(descriptionNames), blockers: find(blockerNames),
		files: find(fileNames), doneWhen: find(doneWhenNames), status: find(statusNames),
	}
	task := find(taskNames)
	if c.id < 0 {
		// In "Task | Description", the task is a number.
		if c.id = task; task < 0 || len(g.rows) == 0 || !isNumbered(g.rows[0].cell(task)) {
			return c, false
		}
		task = find(slices.DeleteFunc(slices.Clone(taskNames), func(name string) bool { return name == keys[c.id] }))
	}
	// Lists of risks and requirements have IDs, titles and descriptions too.
	saysTask := func(key string) bool {
		return strings.HasPrefix(key, "task") || strings.HasPrefix(key, "タスク") || strings.HasPrefix(key, "作業")
	}
	surely := c.blockers >= 0 || slices.ContainsFunc(keys, saysTask)
	switch {
	case task >= 0 && (c.title < 0 || task < c.title):
		c.title = task
	case c.title < 0:
		c.title, c.description = c.description, -1
	}
	if c.title < 0 || !surely && task < 0 && !namesTasks(g.heading) {
		return c, false
	}
	if subject := find(otherSubjects); subject >= 0 && subject < c.title && c.blockers < 0 {
		return c, false
	}
	return c, c.blockers >= 0 || find(otherDetails) < 0 && !otherSection().MatchString(headerKey(g.heading))
}

// isNumbered reports whether a cell is an ID such as 1, T1 or Task 1.
func isNumbered(cell string) bool {
	_, digits := cutNumber(readID(cell))
	return digits != "" && len(cell) <= 20
}

func namesTasks(heading string) bool {
	key := headerKey(heading)
	return strings.HasSuffix(key, "tasks") || strings.HasSuffix(key, "tasklist") || strings.Contains(key, "タスク")
}

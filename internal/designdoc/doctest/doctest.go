// Package doctest makes design documents for tests of size.
package doctest

import (
	"fmt"
	"strings"

	"github.com/tewake/tewake/internal/designdoc"
)

// Grown returns files with n more FRs, each tested. Every seventh has an entity, an
// API, and a screen with a document of about 4 KB.
func Grown(files designdoc.Files, n int) designdoc.Files {
	files = files.With(nil)
	tables := map[string]*strings.Builder{}
	row := func(file, format string, args ...any) {
		if tables[file] == nil {
			tables[file] = &strings.Builder{}
			tables[file].WriteString("\n## More\n\n| ID | 名称 | 内容 |\n|---|---|---|\n")
		}
		fmt.Fprintf(tables[file], format+"\n", args...)
	}
	for i := 1001; i < 1001+n; i++ {
		row(designdoc.Context, "| FR-%d | 会議室の予約 その%[1]d | 利用者は空いている会議室を15分単位で予約でき、重なる予約は断る |", i)
		row(designdoc.TestPlan, "| TC-%d | 予約できる | FR-%[1]d |", i)
		if i%7 == 0 {
			row(designdoc.DataStructure, "| ENT-T%d | 予約 | FR-%[1]d |", i)
			row(designdoc.APIDesign, "| API-%d | 予約する | FR-%[1]d, ENT-T%[1]d |", i)
			row(designdoc.ScreenList, "| SC-%d | 予約画面 | FR-%[1]d |", i)
			files[designdoc.DetailOf(fmt.Sprint("SC-", i))] = fmt.Sprintf("# SC-%d\n\n", i) +
				strings.Repeat(fmt.Sprintf("## 操作\n\n日付を選ぶと、その日の予約を部屋ごとに表示する。\n\n| 操作 | 結果 |\n|---|---|\n| 予約する | API-%d を呼び、**一覧**に戻る |\n\n", i), 20)
		}
	}
	for file, table := range tables {
		files[file] += table.String()
	}
	return files
}

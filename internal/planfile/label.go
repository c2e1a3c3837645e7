package planfile

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// A label says what the rest of a line, such as "Files: a.go", is.
type label int

const (
	noLabel label = iota
	filesLabel
	createLabel
	changeLabel
	testLabel
	landmarkLabel
	blockersLabel
	doneWhenLabel
	statusLabel
)

func (l label) namesFiles() bool { return l >= filesLabel && l <= testLabel }

// labels holds the labels by their headerKey.
var labels = sync.OnceValue(func() map[string]label {
	byKey := map[string]label{}
	for l, keys := range map[label]string{
		filesLabel:    "files file targetfile targetfiles filestochange filestomodify fileschanged changedfiles affectedfiles ファイル 対象ファイル 変更ファイル 変更対象ファイル 変更対象 対象",
		createLabel:   "create new newfile newfiles filestocreate 作成 新規 新規作成 新規ファイル",
		changeLabel:   "modify edit update delete remove 変更 修正 編集 更新 削除",
		testLabel:     "test tests testfile testfiles テスト テストファイル",
		landmarkLabel: "landmark landmarks 目印",
		blockersLabel: "blockedby blockers dependson depends dependencies 依存 依存関係 依存タスク 依存先",
		doneWhenLabel: strings.Join(doneWhenNames, " "),
		statusLabel:   "status ステータス 状態",
	} {
		for key := range strings.FieldsSeq(keys) {
			byKey[key] = l
		}
	}
	return byKey
})

// cutLabel reads a line without its list marker. It also returns the offset of
// the colon. A backslash before the colon makes the line plain text.
func cutLabel(s string) (l label, value string, colon int) {
	colon = strings.IndexAny(s, ":：")
	if colon <= 0 || colon > 40 || strings.ContainsAny(s[:colon], "\\`|") {
		return noLabel, "", 0
	}
	name := s[:colon]
	_, size := utf8.DecodeRuneInString(s[colon:])
	value = s[colon+size:]
	if bare := strings.TrimLeft(name, "*_"); bare != name && strings.TrimRight(bare, "*_ ") == strings.TrimRight(bare, " ") {
		// The emphasis ends after the colon, or with the line.
		mark := name[:len(name)-len(bare)]
		if rest, ok := strings.CutPrefix(value, mark); ok {
			value = rest
		} else {
			value = strings.TrimSuffix(value, mark)
		}
	}
	return labels()[headerKey(name)], strings.TrimSpace(value), colon
}

// cutMarkers cuts a line after its indentation and its quote and list markers.
func cutMarkers(line string) (markers, rest string) {
	for rest = line; ; {
		rest = strings.TrimLeft(rest, " \t\u3000\u00a0>・")
		after := strings.TrimLeft(rest, "0123456789")
		signs := "-+*"
		if after != rest {
			signs = ".)"
		}
		if len(after) < 2 || !strings.Contains(signs, after[:1]) || after[1] != ' ' && after[1] != '\t' && !strings.HasPrefix(after[1:], "\u00a0") {
			return line[:len(line)-len(rest)], rest
		}
		rest = after[1:]
	}
}

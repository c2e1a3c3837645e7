package planfile

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// A stepTitle is a heading such as "Step 2: Parse", taken apart.
type stepTitle struct {
	word   string // step, task or phase, in whichever language it was written
	id     string
	title  string // as it was typed
	ticked bool   // a tick stands before the word
	struck bool
}

var (
	stepPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^((?:\[x\]|[^\pL\pN\\])*|[0-9]+\. +)(step|task|phase|ステップ|タスク|フェーズ)[\s\p{Zs}#-]*` +
			`(T?[0-9０-９]+(?:[.．-][0-9０-９]+)*[a-z]?|[a-z])(?:$|([^0-9A-Za-z_'’]))`)
	})
	tickPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(\[x\]|[✅✔✓☑])|([✅✔✓☑]\x{fe0f}?( *(done|completed?|完了))?|[(（\[【](done|completed?|完了|済み?|x)[)）\]】])[*_ ]*$`)
	})
	stepWords = map[string]string{"step": "step", "task": "task", "phase": "phase", "ステップ": "step", "タスク": "task", "フェーズ": "phase"}
)

// cutStep reads a heading that starts with a word such as Step and a number.
func cutStep(s string) (stepTitle, bool) {
	m := stepPattern().FindStringSubmatchIndex(s)
	if m == nil {
		return stepTitle{}, false
	}
	before, id, rest := s[:m[3]], s[m[6]:m[7]], s[m[7]:]
	separated := strings.TrimLeft(rest, "* \u3000")
	title := separated
	for _, separator := range []string{":", "：", ".", "．", ")", "、", "- ", "–", "—"} {
		if after, ok := strings.CutPrefix(separated, separator); ok {
			title = after
			break
		}
	}
	// "Step A: Parse" is a step; "Steps" and "Task a user can run" are not.
	if len(id) == 1 && unicode.IsLetter(rune(id[0])) && (m[5] == m[6] || title == separated) {
		return stepTitle{}, false
	}
	if title == separated {
		title = rest
	}
	if strings.Contains(before, "**") {
		title = strings.Replace(title, "**", "", 1)
	}
	return stepTitle{
		word: stepWords[strings.ToLower(s[m[4]:m[5]])], id: fold(id), title: strings.TrimSpace(title),
		ticked: tickPattern().MatchString(strings.Trim(before, "*_ ")), struck: strings.Contains(before, "~~"),
	}, true
}

// strayStep returns the offset of the colon if s is "Step 2: Parse" as plain or
// bold text, or else 0.
func strayStep(s string) int {
	colon := strings.IndexAny(s, ":：")
	if colon <= 0 || colon > 30 {
		return 0
	}
	if step, ok := cutStep(strings.Trim(s[:colon], "*_ ")); !ok || step.title != "" {
		return 0
	}
	return colon
}

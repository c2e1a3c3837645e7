package planfile

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// fold turns full-width digits, letters and punctuation into ASCII.
func fold(s string) string { return norm.NFKC.String(s) }

var noneWords = []string{"none", "n/a", "na", "nothing", "なし", "無し", "ナシ", "特になし"}

// meansNone reports whether s is a way of leaving a cell empty.
func meansNone(s string) bool {
	s = strings.Trim(fold(s), "-‐–—―−ー─*_()[]. ")
	return s == "" || len(s) < 16 && slices.Contains(noneWords, strings.ToLower(s))
}

// readOptional reads a cell of free text. A backslash makes text of a word
// that would mean none.
func readOptional(cell string) string {
	switch bare := strings.TrimLeft(cell, `\`); {
	case !meansNone(bare):
		return cell
	case bare == cell:
		return ""
	}
	return cell[1:]
}

var doneStatus = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^[\s*_` + "`" + `-]*(\[x\]|[✅✔✓☑]|:white_check_mark:)|` +
		`^[^\pL\pN]*(done|completed?|finished|yes|完了|(完了|対応|実装)?済み?)[^\pL\pN?]*($|[(\d])`)
})

// readDone reports whether a status says that the task is finished.
func readDone(cell string) bool { return cell != "" && doneStatus().MatchString(fold(cell)) }

var link = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[([^\[\]]+)\]\([^()\s]*\)`) })

// unlink replaces each Markdown link with its text.
func unlink(s string) string {
	if !strings.Contains(s, "](") {
		return s
	}
	return link().ReplaceAllString(s, "$1")
}

// readID reads an ID without its decoration. One in backticks is literal.
func readID(cell string) string {
	bare := strings.Trim(cell, "* ")
	if spans := splitCode(bare); len(spans) == 1 && spans[0].code {
		return spans[0].text
	}
	bare = strings.Trim(fold(unlink(cell)), "*` ")
	if len(bare) > 4 && strings.HasPrefix(bare, "__") && strings.HasSuffix(bare, "__") {
		bare = bare[2 : len(bare)-2]
	}
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(bare, "#"), "."))
}

// A span is a stretch of a cell, either between backticks or outside them.
type span struct {
	text string
	code bool
}

// splitCode cuts s at its code spans, by Markdown's rules.
func splitCode(s string) []span {
	var spans []span
	for s != "" {
		before, code, after, found := cutCode(s)
		if before != "" {
			spans = append(spans, span{text: before})
		}
		if found {
			spans = append(spans, span{text: code, code: true})
		}
		s = after
	}
	return spans
}

// cutCode cuts s around its first code span.
func cutCode(s string) (before, code, after string, found bool) {
	start, fence := backticks(s, 0)
	for from := start + fence; fence > 0; {
		end, n := backticks(s, from)
		if n == 0 {
			break
		}
		if from = end + n; n == fence {
			code = s[start+fence : end]
			if code[0] == ' ' && code[len(code)-1] == ' ' && strings.Trim(code, " ") != "" {
				code = code[1 : len(code)-1]
			}
			return s[:start], code, s[from:], true
		}
	}
	return s, "", "", false
}

// backticks returns the place and length of the next run of backticks.
func backticks(s string, from int) (start, length int) {
	i := strings.IndexByte(s[from:], '`')
	if i < 0 {
		return len(s), 0
	}
	rest := s[from+i:]
	return from + i, len(rest) - len(strings.TrimLeft(rest, "`"))
}

var lineBreak = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)<br\s*/?>`) })

// splitList cuts plain text at commas and their like, but not within the
// braces of a pattern such as *.{ts,tsx}.
func splitList(s string) []string {
	if strings.Contains(s, "<") {
		s = lineBreak().ReplaceAllString(s, ",")
	}
	var items []string
	start, depth := 0, 0
	for i, r := range s {
		switch {
		case r == '{':
			depth++
		case r == '}' && depth > 0:
			depth--
		case depth == 0 && strings.ContainsRune(",;、，；､", r):
			items = append(items, s[start:i])
			start = i + len(string(r))
		}
	}
	return append(items, s[start:])
}

// unique returns items without repeats, in order.
func unique(items []string) []string {
	if len(items) < 2 {
		return items
	}
	seen := make(map[string]bool, len(items))
	return slices.DeleteFunc(items, func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

package text

import (
	"slices"
	"strings"
	"unicode"
)

// Language picks en or ja, the languages in which tewake can lay a document out:
// by the configured language, or else by the request's. A request is Japanese if
// it has hiragana outside quotes, or more Japanese letters than Latin words.
func Language(request, configured string) string {
	japanese := readsAsJapanese(request)
	if configured = strings.ToLower(configured); configured != "" {
		japanese = configured == "ja" || slices.ContainsFunc([]string{"ja-", "ja_", "japanese", "日本語"}, func(p string) bool { return strings.HasPrefix(configured, p) })
	}
	if japanese {
		return "ja"
	}
	return "en"
}

func readsAsJapanese(s string) bool {
	letters, quoted := 0, false
	for _, r := range s {
		switch {
		case r == '"' || r == '`':
			quoted = !quoted
		case quoted:
		case unicode.Is(unicode.Hiragana, r):
			return true
		case unicode.In(r, unicode.Katakana, unicode.Han):
			letters++
		}
	}
	return letters > len(strings.Fields(s))
}

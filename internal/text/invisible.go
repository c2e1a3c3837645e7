package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// WithoutInvisible returns s without the characters that take no room on a screen, in
// which whole sentences can be spelled for a model. One joiner or variation selector stays
// after a character that is not ASCII, since emoji and several scripts need it.
func WithoutInvisible(s string) string {
	const nonJoiner, joiner, textStyle, emojiStyle = '\u200c', '\u200d', '\ufe0e', '\ufe0f'
	var out strings.Builder
	var last rune // that was kept
	for _, r := range s {
		followsLetter := last >= utf8.RuneSelf && !isInvisible(last)
		isNeeded := followsLetter && (r == nonJoiner || r == joiner || r == textStyle || r == emojiStyle) || last == emojiStyle && r == joiner
		if !isInvisible(r) || isNeeded {
			out.WriteRune(r)
			last = r
		}
	}
	return out.String()
}

func isInvisible(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// Package slug makes names that are safe in paths and branch names.
package slug

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	maxBytes = 32
	// maxRead is how much of a request is looked at; it may be a whole document.
	maxRead = 4096
)

// Make names a request by its first meaningful words, in lower-case ASCII
// joined by hyphens and at most 32 bytes long. Japanese words that are common
// in development are translated and other katakana words romanised. A request
// with no usable word is "task".
func Make(request string) string {
	var kept []string
	size := -1
	for _, word := range words(fold(request[:min(len(request), maxRead)])) {
		if slices.Contains(fillers, word) || len(kept) > 0 && kept[len(kept)-1] == word {
			continue
		}
		word = word[:min(len(word), maxBytes)]
		if size += 1 + len(word); size > maxBytes {
			break
		}
		kept = append(kept, word)
	}
	for len(kept) > 1 && slices.Contains(connectives, kept[len(kept)-1]) {
		kept = kept[:len(kept)-1]
	}
	if len(kept) == 0 {
		return "task"
	}
	return strings.Join(kept, "-")
}

var (
	// fillers say nothing about a request.
	fillers = []string{"a", "an", "the", "please", "http", "https", "www"}
	// connectives read badly at the end of a name that was cut short.
	connectives = []string{"and", "as", "at", "by", "for", "from", "in", "is", "of", "on", "or", "so", "that", "to", "when", "with"}
)

// unaccented covers the Latin letters that do not decompose, and apostrophes,
// which do not end a word.
var unaccented = strings.NewReplacer(
	"ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "đ", "d", "ð", "d", "ł", "l", "þ", "th", "ı", "i", "'", "", "’", "")

// fold lowers the case of s, and removes accents and differences of width. The
// voicing marks of kana stay.
func fold(s string) string {
	s = strings.Map(func(r rune) rune {
		if '\u0300' <= r && r <= '\u036f' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(s))
	return unaccented.Replace(norm.NFC.String(s))
}

// words returns the ASCII words of folded text and those that stand for its
// Japanese, in order.
func words(folded string) []string {
	var found []string
	for rest := []rune(folded); len(rest) > 0; {
		n := 1
		switch {
		case isASCIIWord(rest[0]):
			n = span(rest, isASCIIWord)
			found = append(found, string(rest[:n]))
		case isKatakana(rest[0]):
			n = span(rest, isKatakana)
			found = append(found, loanwords(rest[:n])...)
		default:
			if word, length := lookUp(rest); length > 0 {
				found, n = append(found, word), length
			}
		}
		rest = rest[n:]
	}
	return found
}

func isASCIIWord(r rune) bool { return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' }

// span returns how many runes at the start of s are in a class.
func span(s []rune, in func(rune) bool) int {
	n := 0
	for n < len(s) && in(s[n]) {
		n++
	}
	return n
}

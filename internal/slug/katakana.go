package slug

import (
	"slices"
	"strings"
)

func isKatakana(r rune) bool { return 'ァ' <= r && r <= 'ヴ' || r == 'ー' }

// loanwords splits a run of katakana into the glossary's words and romanises
// what lies between them.
func loanwords(run []rune) []string {
	var found []string
	unknown := 0 // where the runes that no word has covered begin
	for i := 0; i < len(run); {
		word, n := lookUp(run[i:])
		if n == 0 {
			i++
			continue
		}
		// A short word turns up inside others by chance, as ログ does in カタログ.
		if _, next := lookUp(run[i+n:]); n < 4 && (unknown < i || next == 0 && i+n < len(run)) {
			i++
			continue
		}
		found = append(found, romanise(run[unknown:i]), word)
		i += n
		unknown = i
	}
	found = append(found, romanise(run[unknown:]))
	return slices.DeleteFunc(found, func(word string) bool { return word == "" })
}

// syllables spells the katakana from ァ to ヴ, in Unicode's order.
var syllables = [...]string{
	"a", "a", "i", "i", "u", "u", "e", "e", "o", "o",
	"ka", "ga", "ki", "gi", "ku", "gu", "ke", "ge", "ko", "go",
	"sa", "za", "shi", "ji", "su", "zu", "se", "ze", "so", "zo",
	"ta", "da", "chi", "ji", "", "tsu", "zu", "te", "de", "to", "do",
	"na", "ni", "nu", "ne", "no",
	"ha", "ba", "pa", "hi", "bi", "pi", "fu", "bu", "pu", "he", "be", "pe", "ho", "bo", "po",
	"ma", "mi", "mu", "me", "mo",
	"ya", "ya", "yu", "yu", "yo", "yo",
	"ra", "ri", "ru", "re", "ro",
	"wa", "wa", "i", "e", "o", "n", "vu",
}

// romanise spells katakana in Hepburn, without marking long vowels.
func romanise(kana []rune) string {
	var spelt string
	for i, r := range kana {
		if r == 'ー' {
			continue
		}
		syllable := syllables[r-'ァ']
		switch {
		case i == 0:
		case strings.ContainsRune("ァィゥェォャュョ", r):
			spelt, syllable = contract(spelt, kana[i-1], syllable)
		case kana[i-1] == 'ッ' && len(syllable) > 1:
			syllable = syllable[:1] + syllable
		}
		spelt += syllable
	}
	return spelt
}

// contract lets a small kana take the place of the vowel of the kana before.
func contract(spelt string, before rune, small string) (stem, ending string) {
	if spelt == "" || strings.ContainsRune("ーッン", before) {
		return spelt, small
	}
	stem = spelt[:len(spelt)-1]
	switch before {
	case 'ウ':
		stem += "w"
	case 'シ', 'ジ', 'チ', 'ヂ':
		small = strings.TrimPrefix(small, "y")
	}
	return stem, small
}

package planfile

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tewake/tewake/internal/glob"
)

// fileRemark matches "(new)" after a path, but not a folder of app/(shop)/x.
var fileRemark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\([^()]*\)($|[^/.])|（[^（）]*）`) })

// readFiles returns the patterns in a cell, and whether it says more than
// that. What is between backticks is one pattern, exactly.
func readFiles(cell string) (files []string, hasProse bool) {
	spans := splitCode(unlinkFiles(cell))
	for n, s := range spans {
		if s.code {
			files = append(files, s.text)
			continue
		}
		plain := s.text
		if strings.ContainsAny(plain, "(（") && !meansNone(plain) {
			plain = fileRemark().ReplaceAllString(plain, " $1")
			hasProse = hasProse || plain != s.text
		}
		items := splitList(plain)
		for i, item := range items {
			words := strings.Fields(item)
			besideCode := i == 0 && n > 0 || i == len(items)-1 && n < len(spans)-1
			for _, word := range words {
				switch {
				case word == "**" && besideCode: // emphasis
				case word == "**", word == "*", item == ".":
					files = append(files, word)
				case meansNone(word):
				case looksLikePath(word), len(words) == 1 && !besideCode && isPlainName(word):
					files = append(files, unescapePath(word))
				default:
					hasProse = true
				}
			}
		}
	}
	for i, file := range files {
		if cleaned, err := glob.Clean(file); err == nil { // else Validate refuses it
			files[i] = cleaned
		}
	}
	return unique(files), hasProse
}

// unlinkFiles leaves alone a cell whose only brackets are between backticks.
func unlinkFiles(cell string) string {
	for _, s := range splitCode(cell) {
		if !s.code && strings.Contains(s.text, "](") {
			return unlink(cell)
		}
	}
	return cell
}

func looksLikePath(word string) bool {
	if word == "/" {
		return false // as in "a.go / b.go"
	}
	return strings.ContainsAny(strings.TrimRight(word, "."), `./*\`) ||
		strings.HasSuffix(word, "file") && unicode.IsUpper(rune(word[0])) // Makefile, Dockerfile
}

// isPlainName reports whether a word on its own may be a file or folder, as
// LICENSE and docs are, rather than a note.
func isPlainName(word string) bool {
	return !strings.EqualFold(word, "tbd") && !strings.ContainsFunc(word, func(r rune) bool {
		return r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
	})
}

var markdownEscapes = strings.NewReplacer(`\_`, "_", `\*`, "*", `\[`, "[", `\]`, "]")

// unescapePath undoes the emphasis and escapes around a path outside
// backticks. Any other backslash is Windows's slash.
func unescapePath(word string) string {
	if n := len(word); n > 4 && word[:2] == "**" && word[n-2:] == "**" && word[2] != '/' && word[n-3] != '/' {
		word = word[2 : n-2]
	}
	if unescaped := markdownEscapes.Replace(word); !strings.Contains(unescaped, `\`) {
		return unescaped
	}
	return strings.ReplaceAll(word, `\`, "/")
}

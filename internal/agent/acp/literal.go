package acp

import (
	"os"
	"regexp"
	"slices"
	"strings"
)

// The protocol has no way to say that nobody typed a prompt. Agents take one that starts
// with a slash for a command, and some attach the file that an @word names.

const (
	requestHeading = "The request:\n\n"
	escapeNote     = "\n\nA backslash has been put before each @ that is followed by a path. It is no part of the text."
)

var (
	mention      = regexp.MustCompile(`(^|[^A-Za-z0-9])@([^\s@]+)`)
	commandStart = regexp.MustCompile(`^\s*[/!$#]`)
)

// literal returns a prompt that runs no command and attaches no file. A word that can
// name no file from dir, such as @types/node or @Override, stays as it is.
func literal(prompt, dir string) string {
	entries, _ := os.ReadDir(dir) // without the folder, the agent does not start
	escaped := mention.ReplaceAllStringFunc(prompt, func(match string) string {
		before, word, _ := strings.Cut(match, "@")
		startsWord := func(entry os.DirEntry) bool {
			return strings.HasPrefix(strings.ToLower(word), strings.ToLower(entry.Name()))
		}
		if strings.ContainsAny(word[:1], `/~."'\`) || strings.Contains(word, "..") || slices.ContainsFunc(entries, startsWord) {
			return before + `\@` + word
		}
		return match
	})
	if escaped != prompt {
		escaped += escapeNote
	}
	if commandStart.MatchString(escaped) {
		return requestHeading + escaped
	}
	return escaped
}

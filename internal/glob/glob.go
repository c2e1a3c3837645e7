// Package glob matches the path patterns of tasks and of the configuration.
//
// Paths and patterns are relative to the project's root and use slashes. The
// syntax is doublestar's: *, **, ?, [a-z] and {a,b}.
package glob

import (
	"path"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tewake/tewake/internal/fault"
)

// special holds the characters that make a pattern more than a path.
const special = `*?[]{}\`

// Match reports whether one of the patterns names file or a folder that holds
// it. A pattern also names the path that it spells, because real paths such as
// app/[id]/page.tsx hold special characters.
func Match(patterns []string, file string) bool {
	file = Canonical(trim(file))
	for _, pattern := range patterns {
		if pattern != "" && match(Canonical(trim(pattern)), file) {
			return true
		}
	}
	return false
}

func match(pattern, file string) bool {
	if rest, ok := strings.CutPrefix(file, pattern); ok && (rest == "" || rest[0] == '/') {
		return true
	}
	if !strings.ContainsAny(pattern, special) {
		return false
	}
	for name := file; name != "." && name != "/"; name = path.Dir(name) {
		if matches(pattern, name) {
			return true
		}
	}
	// In app/[id]/** the brackets are a folder's name and the stars are not.
	return strings.Contains(pattern, "[") && matches(plainBrackets.Replace(pattern), file)
}

var plainBrackets = strings.NewReplacer("[", `\[`, "]", `\]`)

// matches treats a malformed pattern as one that matches nothing.
func matches(pattern, name string) bool {
	ok, err := doublestar.Match(pattern, name)
	return ok && err == nil
}

// trim gives a pattern its shortest form, in which the root is "**".
func trim(pattern string) string {
	if pattern = path.Clean(pattern); pattern == "." {
		return "**"
	}
	return pattern
}

// Clean returns the shortest form of pattern, without "./" or a trailing
// slash; the project's root becomes "**". A pattern that is empty, absolute or
// leaves the project is a *fault.Input.
func Clean(pattern string) (string, error) {
	const remedy = "Write it relative to the project's root, such as src/main.go or src/**."
	cleaned := trim(pattern)
	switch {
	case pattern == "" || strings.TrimSpace(cleaned) == "":
		return "", fault.New("a path is empty").Remedy(remedy)
	case strings.ContainsFunc(pattern, unicode.IsControl):
		return "", fault.New("the path %q holds a control character", pattern).Remedy(remedy)
	case isAbsolute(cleaned):
		return "", fault.New("the path %q is absolute", pattern).Remedy(remedy)
	case cleaned == ".." || strings.HasPrefix(cleaned, "../"):
		return "", fault.New("the path %q is outside the project", pattern).Remedy(remedy)
	}
	return cleaned, nil
}

func isAbsolute(pattern string) bool {
	hasDrive := len(pattern) > 2 && (pattern[1:3] == `:\` || pattern[1:3] == ":/")
	return hasDrive || path.IsAbs(pattern) || pattern == "~" || strings.HasPrefix(pattern, "~/")
}

// Valid reports whether the brackets and braces of pattern are well formed. A
// pattern that is not valid matches only the path that it spells.
func Valid(pattern string) bool { return doublestar.ValidatePattern(pattern) }

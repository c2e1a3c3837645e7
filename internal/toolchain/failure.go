package toolchain

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// failureStarts holds how lines that report a failure begin.
var failureStarts = []string{
	"--- FAIL", "FAIL", "panic: ", "fatal error: ", "WARNING: DATA RACE", // Go; FAIL is Jest's, Vitest's and pytest's too
	"✕ ", "× ", "✖ ", "✗ ", "not ok ", "(fail) ", "AssertionError", // JavaScript
	"E   ", "Traceback (most recent call last)", "ERROR collecting", // Python
	"error[E", "error: could not compile", // Rust
	"##[error]", // GitHub Actions
}

// diagnostic matches what compilers and linters say about a place in a file.
var diagnostic = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\S+\.\w+(:\d+:\d+:? |:\d+: error|\(\d+,\d+\): error)|\d+:\d+ +error |[A-Z]{1,4}\d{3,4} )`)
})

// showsFailure reports whether a line is a known tool's report of a failure.
func showsFailure(line string) bool {
	line = strings.TrimSpace(line)
	starts := func(prefix string) bool { return strings.HasPrefix(line, prefix) }
	switch {
	case slices.ContainsFunc(failureStarts, starts):
		return true
	case starts("● "):
		return line != "● Console"
	case starts("___"):
		return strings.HasSuffix(line, "___") && strings.Contains(line, " ") // pytest's title of a failure
	case starts("---- "):
		return strings.HasSuffix(line, " stdout ----") // cargo's
	case starts("thread '"):
		return strings.Contains(line, "panicked at")
	}
	// The regular expression is too slow for each of a million lines.
	first, _, _ := strings.Cut(line, " ")
	endsInPlace := strings.TrimRight(first, ":)") != strings.TrimRight(first, ":)0123456789")
	return endsInPlace && !strings.Contains(line, "warning") && diagnostic().MatchString(line)
}

// mentionsFailure is the guess for tools that showsFailure does not know.
// Passing tests log such words too.
func mentionsFailure(line string) bool {
	line = strings.ToLower(line)
	return strings.Contains(line, "error") || strings.Contains(line, "fail") ||
		strings.Contains(line, "exception") || strings.Contains(line, "fatal")
}

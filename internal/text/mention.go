package text

import (
	"regexp"
	"strings"
)

// Mentions reports whether s has name as a whole, and not within a longer name:
// "see lib/a.js." mentions lib/a.js and a.js, but neither b/a.js nor a.j.
func Mentions(s, name string) bool {
	if !strings.Contains(s, name) {
		return false
	}
	whole, err := regexp.Compile(`(^|[^\w.-])` + regexp.QuoteMeta(name) + `($|[^\w.-]|\.($|\W))`)
	return err == nil && whole.MatchString(s) // a name that is not UTF-8 is in no text
}

package slug

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Segment returns id as one segment of a path or of a git ref. Different IDs
// give different segments.
//
// Letters and digits of any script, '-', '_' and inner dots stay, and each
// other byte becomes %XX. So do the dots that git refuses: the second of two,
// and that of a final ".lock". The empty ID is "%".
func Segment(id string) string {
	if id == "" {
		return "%"
	}
	var b strings.Builder
	for i := 0; i < len(id); {
		r, size := utf8.DecodeRuneInString(id[i:])
		innerDot := r == '.' && i > 0 && i < len(id)-1 && id[i-1] != '.' && id[i:] != ".lock"
		if innerDot || r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			b.WriteRune(r)
		} else {
			for j := range size {
				fmt.Fprintf(&b, "%%%02X", id[i+j])
			}
		}
		i += size
	}
	return b.String()
}

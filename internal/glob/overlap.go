package glob

import (
	"path"
	"strings"
)

// Overlap reports whether a pattern of a and one of b could name the same
// file, or one a folder that holds what the other names. An empty list
// overlaps nothing.
//
// It errs towards yes, with one assumption that keeps "**/*.ts" apart from
// "main.go": where "**" is involved, a name with an extension is a file.
func Overlap(a, b []string) bool {
	others := make([]string, 0, 16) // stays on the stack for most tasks
	for _, q := range b {
		others = append(others, Canonical(trim(q)))
	}
	for _, p := range a {
		p = Canonical(trim(p))
		for _, q := range others {
			if overlap(p, q) {
				return true
			}
		}
	}
	return false
}

func overlap(p, q string) bool {
	for p != "" && q != "" {
		x, restP, _ := strings.Cut(p, "/")
		y, restQ, _ := strings.Cut(q, "/")
		switch {
		case spansFolders(x) || spansFolders(y):
			return true
		case x == "**" || y == "**":
			x, y = path.Base(p), path.Base(q)
			return !isFileName(x) || !isFileName(y) || namesMeet(x, y)
		case x != y && !namesMeet(x, y):
			return false
		}
		p, q = restP, restQ
	}
	return true
}

// spansFolders reports whether name begins something that may hold a slash, as
// {a/b,c} and [!a] do, after which two patterns cannot be compared name by name.
func spansFolders(name string) bool {
	if !strings.ContainsAny(name, `[{\`) {
		return false
	}
	for i := range len(name) {
		rest, opens := strings.CutPrefix(name[i:], "[")
		if !opens {
			continue
		}
		// Where the class holds an escape, its end is not plain to see.
		if class, _, closed := strings.Cut(rest, "]"); closed && (strings.Contains(class, `\`) || matches("["+class+"]", "/")) {
			return true
		}
	}
	return !Valid(name)
}

// isFileName reports whether name has an extension, which .github and v1.2
// have not.
func isFileName(name string) bool {
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 || dot == len(name)-1 || spansFolders(name) {
		return false
	}
	first := name[dot+1]
	return first == '{' || 'a' <= first && first <= 'z'
}

// namesMeet reports whether one name could match both x and y, which hold no
// slash.
func namesMeet(x, y string) bool {
	i, j := strings.IndexAny(x, special), strings.IndexAny(y, special)
	switch {
	case i < 0 && j < 0:
		return strings.EqualFold(x, y) // one file on macOS
	case i < 0:
		return matches(y, x)
	case j < 0:
		return matches(x, y)
	}
	head := min(i, j)
	tail := min(len(x)-strings.LastIndexAny(x, special), len(y)-strings.LastIndexAny(y, special)) - 1
	return x[:head] == y[:head] && x[len(x)-tail:] == y[len(y)-tail:]
}

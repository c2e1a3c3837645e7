package planfile

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tewake/tewake/internal/glob"
)

// A scope collects the files on a task's labelled lines. It errs on the side of
// having none, since one that lacks a file stops work that the author asked for.
type scope struct {
	exact   bool // paths are as Steps wrote them
	files   []string
	created map[string]bool
	stated  bool // a line named more than tests
	unsure  bool // a line said more than paths
}

var (
	newRemark = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^[\s*]*[(（\[—–:-]\s*(new( file)?|create[ds]?|新規(作成|ファイル)?)\s*($|[)）\],、])`)
	})
	moreRemark = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)[(（]\s*(and|or|plus|etc|e\.g|または|など|ほか)`)
	})
	dashRemark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` -+ |[—–：]|: `) })
	lineSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(:L?|#L)\d[\dL,:~–-]*$`) })
)

// add reports whether f is about files. "Test: run it twice" is not.
func (s *scope) add(f field) bool {
	next := scope{exact: s.exact, created: map[string]bool{}}
	for _, value := range f.values {
		l := f.label
		if inner, rest, _ := cutLabel(value); inner != noLabel {
			l, value = inner, rest
		}
		next.addLine(value, l)
	}
	if f.label != filesLabel && (next.unsure || !slices.ContainsFunc(next.files, looksLikePath)) {
		s.unsure = s.unsure || !s.exact && f.label != testLabel && len(next.files) > 0
		return false
	}
	if s.created == nil {
		s.created = map[string]bool{}
	}
	for file := range next.created {
		s.created[file] = true
	}
	s.files, s.unsure, s.stated = append(s.files, next.files...), s.unsure || next.unsure, s.stated || f.label != testLabel
	return true
}

// addLine reads paths, each perhaps with a remark in parentheses, and then
// perhaps a dash and a remark on them all.
func (s *scope) addLine(value string, l label) {
	name := func(file string) {
		if !s.exact {
			file = lineSuffix().ReplaceAllString(file, "")
		}
		if cleaned, err := glob.Clean(file); err == nil {
			file = cleaned
		} else if !s.exact {
			s.unsure = true
		}
		if s.files = append(s.files, file); l == createLabel {
			s.created[file] = true
		}
	}
	markNew := func(remark string) {
		if len(s.files) > 0 && newRemark().MatchString(remark) {
			s.created[s.files[len(s.files)-1]] = true
		}
	}
	spans := splitCode(unlinkFiles(value))
	depth := 0 // of parentheses
	for i, sp := range spans {
		if sp.code {
			if depth == 0 {
				name(sp.text)
				s.unsure = s.unsure || l == testLabel && strings.Contains(sp.text, " ")
			}
			continue
		}
		plain, remark := sp.text, ""
		s.unsure = s.unsure || moreRemark().MatchString(plain)
		if len(spans) > 1 {
			markNew(plain)
			plain, depth = outsideParentheses(plain, depth)
		}
		if at := dashRemark().FindStringIndex(plain); at != nil {
			plain, remark = plain[:at[0]], plain[at[0]:]
		}
		for _, item := range splitList(plain) {
			if item = strings.TrimSpace(item); len(spans) > 1 && slices.Contains([]string{"and", "と", "&", "+", ".", "。", "**", "→", "->"}, item) {
				continue
			}
			bare := strings.ReplaceAll(item, " and ", " ")
			if at := strings.IndexAny(bare, "(（"); at > 0 && !strings.HasSuffix(bare[:at], "/") && strings.ContainsAny(bare[at:], ")）") && strings.TrimRight(bare, ")）") != bare {
				bare = bare[:at]
			}
			files, hasProse := readFiles(bare)
			for _, file := range files {
				name(file)
			}
			s.unsure = s.unsure || hasProse || strings.HasPrefix(bare, "etc") && !strings.Contains(bare, "/")
			markNew(item[min(len(bare), len(item)):])
		}
		if remark != "" {
			markNew(remark)
			s.unsure = s.unsure || slices.ContainsFunc(spans[i+1:], func(sp span) bool { return sp.code && isFileName(sp.text) })
			return
		}
	}
}

// outsideParentheses drops what is in parentheses, of which depth are open
// before s. It returns how many are open after.
func outsideParentheses(s string, depth int) (string, int) {
	kept := strings.Map(func(r rune) rune {
		switch {
		case r == '(' || r == '（':
			depth++
		case depth == 0:
			return r
		case r == ')' || r == '）':
			depth--
		}
		return -1
	}, s)
	return kept, depth
}

func (s *scope) result() (files, created []string) {
	if s.unsure || !s.stated && !s.exact {
		return nil, nil
	}
	files = unique(s.files)
	for _, file := range files {
		if s.created[file] {
			created = append(created, file)
		}
	}
	return files, created
}

package designdoc

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[^$])(\{\{[^{}]{1,80}\}\})`) })
	link        = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\]\((<[^>]+>|(?:[^()\s]|\([^()\s]*\))+)(?: +"[^"]*")?\)`)
	})

	vagueWords = []string{"など", "適切に", "適宜", "必要に応じて", "なるべく", "できるだけ", "as appropriate", "as needed", "as necessary", "if necessary", "appropriately", "and so on", " etc."}
)

// wording finds what is wrong in the prose of the set's own documents.
func (s *Set) wording(exists func(string) bool) (findings []Finding) {
	for _, p := range s.pages {
		owner := OwnerOf(p.path)
		if owner == "" {
			continue
		}
		for i := range p.lines {
			add := func(rule Rule, format, quoted string) {
				findings = append(findings, Finding{Severity: P2, Rule: rule, Owner: owner, File: p.path, Line: i + 1, Text: fmt.Sprintf(format, quoted)})
			}
			line := p.prose(i)
			if strings.Contains(line, "{{") {
				if m := placeholder().FindStringSubmatch(line); m != nil {
					add(Placeholder, "%s has not been filled in", m[1])
				}
			}
			lower := strings.ToLower(line)
			if at := slices.IndexFunc(vagueWords, func(word string) bool { return hasWord(lower, word) }); at >= 0 {
				add(Vague, "%q leaves the reader to guess", strings.TrimSpace(vagueWords[at]))
			}
			for _, target := range p.links(i, line) {
				if to := path.Join(path.Dir(p.path), target); s.Files[to] == "" && !exists(to) {
					add(BrokenLink, "the link to %s leads nowhere", target)
				}
			}
		}
	}
	return findings
}

// hasWord is strings.Contains, but finds no "as needed" in "was needed".
func hasWord(s, word string) bool {
	for {
		before, after, ok := strings.Cut(s, word)
		if !ok || before == "" || !isAlphanumeric(word[0]) || !isAlphanumeric(before[len(before)-1]) {
			return ok
		}
		s = after
	}
}

// links returns the relative paths that a line links to, as they are written.
func (p *page) links(line int, prose string) (targets []string) {
	if !strings.Contains(prose, "](") {
		return nil
	}
	inProse := map[string]bool{}
	for _, m := range link().FindAllString(prose, -1) {
		inProse[m] = true
	}
	for _, m := range link().FindAllStringSubmatch(p.source[line], -1) {
		to, err := url.Parse(strings.Trim(m[1], "<>"))
		if err == nil && to.Scheme == "" && to.Host == "" && to.Path != "" && !path.IsAbs(to.Path) && inProse[fold(m[0])] {
			targets = append(targets, to.Path)
		}
	}
	return slices.Compact(targets)
}

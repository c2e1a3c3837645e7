package designdoc

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// topic is something that one of a few documents must spell out.
type topic struct {
	rule    Rule
	files   []string // the first is where it belongs
	words   string   // a pattern
	numeric bool
	missing string
}

var topics = []topic{
	{NoSLO, []string{Observability, Operations}, `\bslos?\b|service.level objective|サービスレベル目標`, true, "there is no SLO with a number"},
	{NoRollback, []string{Operations}, `roll(ing)?[ -]?back|ロールバック|切り?戻し`, false, "there is no rollback procedure"},
	{NoExitCriteria, []string{TestStrategy, TestPlan}, `(exit|completion) criteri|(終了|完了|合格|出口)(判定)?(基準|条件)`, true, "there are no test exit criteria with numbers"},
}

func (s *Set) topics() (findings []Finding) {
	for _, t := range topics {
		home, words := s.page(t.files[0]), regexp.MustCompile(`(?i)`+t.words)
		if home == nil || slices.ContainsFunc(t.files, func(name string) bool { return t.spelledOut(s.page(name), words) }) {
			continue
		}
		f := Finding{Severity: P1, Rule: t.rule, Owner: OwnerOf(home.path), File: home.path, Line: 1, Text: t.missing}
		if i := slices.IndexFunc(home.headings, func(h heading) bool { return !home.isTitle(h) && words.MatchString(h.text) }); i >= 0 {
			f.Line = home.headings[i].line + 1
		}
		findings = append(findings, f)
	}
	return findings
}

// spelledOut looks for a section on the topic, a column, or a paragraph that it labels.
func (t topic) spelledOut(p *page, words *regexp.Regexp) bool {
	if p == nil {
		return false
	}
	enough := func(line string) bool {
		return strings.ContainsFunc(line, isWordRune) && !undecided().MatchString(line) && (!t.numeric || hasNumber(line))
	}
	for _, h := range p.headings {
		if (!p.isTitle(h) || len(p.headings) == 1) && words.MatchString(h.text) && slices.ContainsFunc(p.content(h), enough) {
			return true
		}
	}
	for _, r := range p.rows {
		if i := slices.IndexFunc(r.header, words.MatchString); i >= 0 && enough(r.cells[i]) {
			return true
		}
	}
	for i, line := range p.lines {
		at := words.FindStringIndex(line)
		if at == nil || strings.HasPrefix(line, "#") {
			continue
		}
		label, rest, labelled := strings.Cut(strings.ReplaceAll(line[at[1]:], "|", ":"), ":")
		if labelled = labelled && len(label) < 16; t.numeric && hasNumber(line) || labelled && enough(rest) {
			return true
		}
		if labelled && slices.ContainsFunc(p.lines[i+1:min(i+3, len(p.lines))], func(next string) bool { return listItem().MatchString(next) && enough(next) }) {
			return true
		}
	}
	return false
}

var (
	undecided = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^[\s*_|-]*(tbd|todo|未定|\{\{.*\}\})[\s*_|.。]*$`)
	})
	listItem = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*([-*+]|\d+[.)])\s`) })
	// A number that is not part of a name, as those of P1, p95 and TC-001 are.
	quantity = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|[^a-z0-9-]|[^a-z]-|aes-|sha-)\d|\bzero\b|ゼロ`)
	})
)

func hasNumber(line string) bool {
	return quantity().MatchString(plain(listItem().ReplaceAllString(line, "")))
}

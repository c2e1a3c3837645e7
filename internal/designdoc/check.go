package designdoc

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Check finds all that code can find. exists reports whether a link's target is
// there, given its path from the set's folder, which it may leave.
func (s *Set) Check(exists func(path string) bool) Report {
	return Judge(slices.Concat(s.References(), s.completeness(), s.coverage(), s.topics(), s.orphans(), s.wording(exists)))
}

func (d *Definition) finding(severity Severity, rule Rule, owner, format string, args ...any) Finding {
	return Finding{severity, rule, d.ID, owner, d.File, d.Line, fmt.Sprintf(format, args...)}
}

// References finds the IDs that are undefined, defined twice, or in a circle.
// An undefined one is found once in each file.
func (s *Set) References() (findings []Finding) {
	hasStories := len(s.All(Story)) > 0
	for _, id := range slices.SortedFunc(maps.Keys(s.mentions), compareIDs) {
		kind := KindOf(id)
		if s.definitions[id] != nil || kind == Story && !hasStories || kind == Screen && s.Board.Project.Type != "" && !s.Board.Project.HasScreens() {
			continue
		}
		for _, m := range slices.CompactFunc(slices.Clone(s.mentions[id]), func(a, b mention) bool { return a.page == b.page }) {
			home := kind.Home()
			if kind.isRequirement() {
				home = requirementsFolder
			}
			if kind.definedIn(m.page.path) {
				home += "; only a heading or a row that begins with an ID defines it"
			}
			findings = append(findings, Finding{P1, UndefinedID, id, OwnerOf(kind.Home()), m.page.path, m.line + 1, fmt.Sprintf("%s is not defined in %s", id, home)})
		}
	}
	for _, m := range s.duplicates {
		first := s.definitions[m.id]
		findings = append(findings, Finding{P1, DuplicateID, m.id, OwnerOf(m.page.path), m.page.path, m.line + 1,
			fmt.Sprintf("%s is defined again, after %s:%d; a heading or a row that begins with an ID defines it", m.id, first.File, first.Line)})
	}
	for _, cycle := range s.cycles() {
		d := s.definitions[cycle[0]]
		findings = append(findings, d.finding(P1, Circular, OwnerOf(d.File), "these depend on each other: %s", strings.Join(cycle, " → ")))
	}
	return findings
}

func (s *Set) completeness() (findings []Finding) {
	if len(s.Requirements()) == 0 {
		findings = append(findings, Finding{Severity: P0, Rule: NoRequirements, Owner: ByRequirements, File: Context, Text: "no heading or row in " + requirementsFolder + " begins with an ID such as FR-001 or US-001"})
	}
	for _, name := range s.Wanted() {
		if strings.TrimSpace(s.Files[name]) != "" {
			continue
		}
		if screen := screenOf(name); screen != "" {
			findings = append(findings, s.definitions[screen].finding(P1, MissingDetail, ByDesignDetail, "%s has no %s", screen, name))
		} else {
			findings = append(findings, Finding{Severity: P1, Rule: MissingFile, Owner: OwnerOf(name), File: name, Text: "the document is missing or empty"})
		}
	}
	for _, choice := range s.Board.Project.Constraints.Stack.Named() {
		if !s.Uses(choice) {
			findings = append(findings, Finding{Severity: P0, Rule: StackUnused, Owner: ByArchSkeleton, File: Architecture,
				Text: fmt.Sprintf("the user chose %s as the %s, and the architecture does not name it", choice.Name, choice.Layer)})
		}
	}
	return findings
}

func (s *Set) coverage() (findings []Finding) {
	for _, d := range s.Requirements() {
		if len(s.tests[d.ID]) == 0 {
			findings = append(findings, d.finding(P1, Untested, ByTest, "no test case's row or heading in %s names %s", TestPlan, d.ID))
		}
	}
	for _, d := range s.Live(NFR) {
		if !slices.ContainsFunc(d.lines(), hasNumber) {
			findings = append(findings, d.finding(P1, NoThreshold, ByRequirements, "%s has no number to measure it by", d.ID))
		}
		if s.Board.Project.covers(Architecture) && len(s.designsOf(d.ID)) == 0 {
			findings = append(findings, d.finding(P1, NoDesign, ByArchSkeleton, "no design document says how %s is met", d.ID))
		}
	}
	return findings
}

// orphans finds what nothing refers to. Requirements have stricter rules. Where
// nothing need refer to an ID, it is enough that it refers to something.
func (s *Set) orphans() (findings []Finding) {
	project := s.Board.Project
	for _, d := range s.Live(Story, ADR, Entity, API, Screen) {
		kind := KindOf(d.ID)
		_, number := split(d.ID)
		standsAlone := kind == Story || kind == ADR || kind == API && !project.HasScreens() || len(project.Scope) > 0
		if standsAlone && d.cites || kind == Screen && number >= 900 ||
			slices.ContainsFunc(s.mentions[d.ID], func(m mention) bool { return !m.own && m.page.path != Traceability }) {
			continue
		}
		findings = append(findings, d.finding(P2, OrphanID, OwnerOf(d.File), "nothing refers to %s", d.ID))
	}
	return findings
}

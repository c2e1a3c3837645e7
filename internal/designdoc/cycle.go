package designdoc

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The labels by which a definition says that it cannot be without another.
var needLabels = []string{"depends on", "dependenc", "requires", "prerequisite", "supersedes", "依存", "前提", "置換", "置き換え"}

// The labels that point the other way.
var neededBy = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(required|needed|used|superseded|depended on) by|dependents|依存元|依存され|被依存|(置換|置き換え)(先|済|され|られ)`)
})

// needs returns the IDs of d's own kind that follow such a label, on a line or in a column.
func (d *Definition) needs() (ids []string) {
	add := func(label, value string) {
		label = strings.ToLower(strings.TrimLeft(plain(label), "-|+>_・ "))
		if !slices.ContainsFunc(needLabels, func(word string) bool { return strings.HasPrefix(label, word) }) {
			return
		}
		if at := neededBy().FindStringIndex(value); at != nil {
			value = value[:at[0]]
		}
		for f := range eachID(value) {
			if KindOf(f.id) == KindOf(d.ID) && f.id != d.ID {
				ids = append(ids, f.id)
			}
		}
	}
	for _, r := range d.rows {
		for i, cell := range r.cells {
			if strings.Contains(cell, "-") {
				add(r.header[i], r.header[i]+" "+cell)
			}
		}
	}
	for _, s := range d.sections {
		for _, line := range s.lines[s.body:s.end] {
			if strings.Contains(line, string(KindOf(d.ID))+"-") && !says(line, "依存され") {
				add(line, line)
			}
		}
	}
	return ids
}

// cycles returns circles of needs, each beginning and ending with the same ID.
// No ID begins two, since a tangle has very many.
func (s *Set) cycles() (cycles [][]string) {
	done, begun, onPath := map[string]bool{}, map[string]bool{}, map[string]int{}
	var path []string
	var visit func(id string)
	visit = func(id string) {
		if at, ok := onPath[id]; ok {
			if !begun[id] {
				begun[id], cycles = true, append(cycles, append(slices.Clone(path[at:]), id))
			}
			return
		}
		if d := s.definitions[id]; d != nil && !done[id] {
			done[id], onPath[id], path = true, len(path), append(path, id)
			for _, next := range d.needs() {
				visit(next)
			}
			delete(onPath, id)
			path = path[:len(path)-1]
		}
	}
	for _, d := range s.All() {
		visit(d.ID)
	}
	return cycles
}

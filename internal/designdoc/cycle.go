package designdoc

import (
	"slices"
	"strings"
)

// The labels by which a definition says that it cannot be without another.
var needLabels = []string{"depends on", "requires", "supersedes", "依存", "前提", "置換", "置き換え"}

// needs returns the IDs of d's own kind that follow such a label, on a line or in a column.
func (d *Definition) needs() (ids []string) {
	add := func(label, value string) {
		label = strings.ToLower(strings.TrimLeft(plain(label), "-|+ "))
		if !slices.ContainsFunc(needLabels, func(word string) bool { return strings.HasPrefix(label, word) }) {
			return
		}
		for _, f := range findIDs(value) {
			if KindOf(f.id) == KindOf(d.ID) && f.id != d.ID {
				ids = append(ids, f.id)
			}
		}
	}
	for _, r := range d.rows {
		for i, cell := range r.cells {
			add(r.header[i], cell)
		}
	}
	for _, s := range d.sections {
		for _, line := range s.lines[s.body:s.end] {
			if strings.Contains(line, string(KindOf(d.ID))+"-") && !says(line, "依存元", "依存され") {
				add(line, line)
			}
		}
	}
	return ids
}

// cycles returns circles of needs, each beginning and ending with the same ID.
func (s *Set) cycles() (cycles [][]string) {
	done, onPath := map[string]bool{}, map[string]int{}
	var path []string
	var visit func(id string)
	visit = func(id string) {
		if at, ok := onPath[id]; ok {
			cycles = append(cycles, append(slices.Clone(path[at:]), id))
			return
		}
		if d := s.definitions[id]; d != nil && !done[id] {
			done[id], onPath[id], path = true, len(path), append(path, id)
			for _, next := range slices.Compact(d.needs()) {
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

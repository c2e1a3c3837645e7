package planfile

import (
	"path"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/text"
)

// Resolve returns tasks, fresh from Read, with their files fitted to a project
// whose every file is in paths. It does not modify its arguments.
//
// A name that is only the tail of paths, as core/history.ts may be, becomes
// those paths. A bare name that matches nothing becomes a hint; in a table's
// Files column it also stays, as a new file at the root. All others stay.
func Resolve(tasks []Task, paths []string) []Task {
	p := indexProject(paths)
	resolved := slices.Clone(tasks)
	for i, t := range tasks {
		var files, hints []string
		for _, name := range t.Files {
			switch {
			case p.exists[name] || slices.Contains(t.New, name):
				files = append(files, name)
			case len(p.byTail[name]) > 0:
				files = append(files, p.byTail[name]...)
			case strings.ContainsAny(name, "/*?[{"):
				files = append(files, name)
			case t.outlined:
				hints = append(hints, name)
			default:
				files, hints = append(files, name), append(hints, name)
			}
		}
		resolved[i].Files, resolved[i].outlined = unique(files), false
		if len(hints) > 0 {
			resolved[i].Hints = text.Union(t.Hints, hints)
		}
	}
	return resolved
}

// A project indexes files and the folders that hold them.
type project struct {
	exists map[string]bool
	byTail map[string][]string // by what follows each slash
}

func indexProject(paths []string) project {
	p := project{make(map[string]bool, len(paths)), make(map[string][]string, len(paths))}
	for _, file := range paths {
		for name := file; name != "." && !p.exists[name]; name = path.Dir(name) {
			p.exists[name] = true
			for _, tail, ok := strings.Cut(name, "/"); ok; _, tail, ok = strings.Cut(tail, "/") {
				p.byTail[tail] = append(p.byTail[tail], name)
			}
		}
	}
	return p
}

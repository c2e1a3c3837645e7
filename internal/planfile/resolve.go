package planfile

import (
	"path"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/glob"
	"github.com/tewake/tewake/internal/text"
)

// Resolve returns tasks, fresh from Read, with their files fitted to a project
// whose every file is in paths. It does not modify its arguments.
//
// A name that is only the tail of paths, as core/history.ts may be, becomes
// those paths. A bare name that matches nothing becomes a hint; in a table's
// Files column it also stays, as a new file at the root. All others stay,
// with their Unicode spelled as the project spells it.
func Resolve(tasks []Task, paths []string) []Task {
	p := indexProject(paths)
	resolved := slices.Clone(tasks)
	for i, t := range tasks {
		var files, hints []string
		for _, name := range t.Files {
			switch canonical := glob.Canonical(name); {
			case p.spelled[canonical] != "" || slices.Contains(t.New, name):
				files = append(files, p.respell(name))
			case len(p.byTail[canonical]) > 0:
				files = append(files, p.byTail[canonical]...)
			case strings.ContainsAny(name, "/*?[{"):
				files = append(files, p.respell(name))
			case t.outlined:
				hints = append(hints, name)
			default:
				files, hints = append(files, name), append(hints, name)
			}
		}
		resolved[i].Files, resolved[i].outlined = unique(files), false
		resolved[i].New = slices.Clone(t.New)
		for n, name := range t.New {
			resolved[i].New[n] = p.respell(name)
		}
		if len(hints) > 0 {
			resolved[i].Hints = text.Union(t.Hints, hints)
		}
	}
	return resolved
}

// A project indexes files and the folders that hold them.
type project struct {
	exists  map[string]bool
	spelled map[string]string   // by their canonical names
	byTail  map[string][]string // by what follows each slash in those
}

func indexProject(paths []string) project {
	p := project{make(map[string]bool, len(paths)), make(map[string]string, len(paths)), make(map[string][]string, len(paths))}
	for _, file := range paths {
		for name := file; name != "." && !p.exists[name]; name = path.Dir(name) {
			canonical := glob.Canonical(name)
			p.exists[name] = true
			p.spelled[canonical] = name
			for _, tail, ok := strings.Cut(canonical, "/"); ok; _, tail, ok = strings.Cut(tail, "/") {
				p.byTail[tail] = append(p.byTail[tail], name)
			}
		}
	}
	return p
}

// respell returns name as the project spells it, or the folder that it is in. An agent
// that is told another spelling would make a second file of the same name.
func (p project) respell(name string) string {
	if p.exists[name] {
		return name
	}
	if spelled := p.spelled[glob.Canonical(name)]; spelled != "" {
		return spelled
	}
	if slash := strings.LastIndexByte(name, '/'); slash > 0 {
		return p.respell(name[:slash]) + name[slash:]
	}
	return name
}

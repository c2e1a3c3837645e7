package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/glob"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
)

// verdict sorts the paths that a turn changed outside its scope.
type verdict struct {
	Declared  []role.ExtraFile `json:"declared,omitempty"`  // and that is enough
	Contested []role.ExtraFile `json:"contested,omitempty"` // declared, but a person must agree
	Stray     []string         `json:"stray,omitempty"`     // not declared, or refused
	// CanDeclare says whether the role's result has a place for declaring.
	CanDeclare bool `json:"can_declare,omitempty"`
}

// guard holds the responses of one Turn to their write scope, judged on the diff.
type guard struct {
	s         *Scope
	origin    string
	workspace string
	writes    Writes
	protected []string
	granted   []role.ExtraFile  // by the user
	grantedAt map[string]string // the commit that the user saw, for each of them
	refused   []string
}

func newGuard(s *Scope, origin, workspace string, writes Writes) *guard {
	return &guard{s: s, origin: origin, workspace: workspace, writes: writes, grantedAt: map[string]string{}, protected: s.x.protected()}
}

func (g *guard) judge(commit string, declared []role.ExtraFile, canDeclare bool) (v verdict) {
	for _, path := range g.changed(g.origin, commit) {
		if g.allows(path, commit) {
			continue
		}
		if g.byHand(path, commit) {
			v.Declared = append(v.Declared, role.ExtraFile{Path: path, Reason: "The user edited it by hand."})
			continue
		}
		i := slices.IndexFunc(declared, func(f role.ExtraFile) bool {
			pattern, err := glob.Clean(f.Path)
			return err == nil && glob.Match([]string{pattern}, path)
		})
		switch {
		case i < 0 || slices.Contains(g.refused, path):
			v.Stray, v.CanDeclare = append(v.Stray, path), canDeclare
		case g.writes.Approved || glob.Match(g.protected, path):
			v.Contested = append(v.Contested, role.ExtraFile{Path: path, Reason: declared[i].Reason})
		default:
			v.Declared = append(v.Declared, role.ExtraFile{Path: path, Reason: declared[i].Reason})
		}
	}
	return v
}

// byHand reports whether path is as the user made it while the turn was interrupted.
func (g *guard) byHand(path, commit string) bool {
	return slices.ContainsFunc(g.s.editsIn(g.workspace, 0, journal.EditInTurn), func(m journal.Message) bool {
		from, to := m.Edited()
		return slices.Contains(g.changed(from, to), path) && !slices.Contains(g.changed(to, commit), path)
	})
}

func (g *guard) changed(from, to string) []string {
	if from == to {
		return nil
	}
	// The turn is paid for, so a signal must not lose it now.
	changes, err := g.s.x.Repo.Changes(context.WithoutCancel(g.s.x.ctx), from, to)
	g.s.must(err)
	return git.Paths(changes)
}

func (g *guard) allows(path, commit string) bool {
	seen, granted := g.grantedAt[path]
	if !glob.Match(g.protected, path) {
		return granted || toolchain.IsLockFile(path) || glob.Match(g.s.x.Config.Generated, path) ||
			glob.Match(g.writes.Files, path) || glob.Lists(g.writes.Also, path) || glob.EndsIn(g.writes.Hints, path)
	}
	// Consent to a protected path holds for the content that the user saw.
	if granted && !slices.Contains(g.changed(seen, commit), path) {
		return true
	}
	return opens(g.writes.Files, g.protected, path)
}

// settle acts on the verdict of resp. It returns the commit to go on from, and
// what the agent must still be told. If last, there is no more telling: what is
// outside the scope is put back.
func (g *guard) settle(r role.Spec, task *Task, resp response, last bool) (commit, followUp string) {
	commit = resp.Commit
	var told []string
	if len(resp.Scope.Contested) > 0 {
		if answer := g.ask(r, task, resp); answer.Option == Approve {
			g.granted = append(g.granted, resp.Scope.Contested...)
			for _, f := range resp.Scope.Contested {
				g.grantedAt[f.Path] = resp.Commit
			}
		} else {
			var paths []string
			for _, f := range resp.Scope.Contested {
				paths = append(paths, f.Path)
			}
			g.refused = append(g.refused, paths...)
			commit = g.putBack(commit, paths)
			told = append(told, fmt.Sprintf("The user refused your change to these files, which have been put back:\n%s\nFinish the work without changing them. %s", text.Bullets(paths), answer.Text))
		}
	}
	if stray := resp.Scope.Stray; last && len(stray) > 0 {
		commit = g.putBack(commit, stray)
	} else if len(stray) > 0 {
		g.s.Say(journal.Warn, "outside its scope: %s", text.Some(stray))
		remedy := "Put them back as they were, and delete those that you created."
		if resp.Scope.CanDeclare {
			remedy += " If the work cannot be done without one of them, keep it and list it under `extra_files` with the reason."
		}
		if slices.ContainsFunc(stray, func(path string) bool { return glob.Match(g.protected, path) }) {
			remedy += " Some are protected: keeping one stops the work until the user agrees."
		}
		told = append(told, fmt.Sprintf("You changed files outside your write scope:\n%s\n%s Then give the whole result again.", text.Bullets(stray), remedy))
	}
	if last {
		return commit, ""
	}
	return commit, strings.Join(told, "\n\n")
}

func (g *guard) ask(r role.Spec, task *Task, resp response) Answer {
	who, taskID := Who(r.Name, task)
	q := journal.Question{Kind: journal.OutOfScope, Task: taskID, Options: []string{Approve, Reject}, Default: Approve}
	var lines []string
	for _, f := range resp.Scope.Contested {
		why := "not in the approved plan"
		if glob.Match(g.protected, f.Path) {
			why, q.Default = "protected", ""
		}
		lines = append(lines, fmt.Sprintf("%s (%s): %s", f.Path, why, text.Line(f.Reason, 300)))
	}
	q.Text = fmt.Sprintf("%s wants to change files that need your consent.\n%s\nSee the change with `git diff %s %s`.",
		who, text.Bullets(lines), git.Short(g.origin), git.Short(resp.Commit))
	return g.s.Ask(Question{Question: q, About: resp.Commit})
}

func (g *guard) putBack(commit string, paths []string) string {
	s, x := g.s, g.s.x
	return step(s, journal.Step{Key: s.stepKey("put-back"), Input: commit, Kind: journal.GitStep}, func(*pending) string {
		restored, err := x.Repo.Restore(x.ctx, commit, g.origin, paths)
		s.must(err)
		s.must(x.Repo.Pin(x.ctx, x.Run.ID, restored))
		x.show(s.key, journal.Warn, "put back, as outside the role's scope: "+text.Some(paths))
		return restored
	})
}

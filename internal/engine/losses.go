package engine

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/turn"
)

// Loss is something that a role wrote, and that its commit does not have.
type Loss = turn.Loss

// losses follows, through the responses of one Turn, what is kept out of its
// commit and what is in it although git ignores it.
type losses struct {
	lost   []Loss
	forced []string
	asked  bool // the agent has been asked about its ignored files
	warned bool // the agent has been told of its links that lead out
}

// outOfScope returns the paths that may be put back, as losses.
func (v verdict) outOfScope() []Loss {
	var lost []Loss
	for _, name := range v.Stray {
		lost = append(lost, Loss{Path: name, Cause: turn.OutOfScope})
	}
	for _, file := range v.Contested {
		lost = append(lost, Loss{Path: file.Path, Cause: turn.OutOfScope})
	}
	return lost
}

// undecided reports whether the loss is of an ignored file that may be source code.
func undecided(loss Loss) bool { return loss.Cause == turn.Ignored && !loss.Incidental }

// add takes in a response. It returns what to ask the agent, if anything; if
// last, there is no more asking.
func (l *losses) add(resp response, last bool) (followUp string) {
	// The response has each undecided file again if that is still there.
	l.lost = slices.DeleteFunc(l.lost, func(old Loss) bool {
		return undecided(old) || slices.ContainsFunc(resp.Lost, func(loss Loss) bool { return loss.Path == old.Path })
	})
	l.lost = append(l.lost, resp.Lost...)
	l.forced = text.Union(l.forced, resp.Forced)
	if last {
		return ""
	}
	return strings.TrimSpace(l.tellOfLinks(resp) + "\n\n" + l.askAboutIgnored(resp))
}

func (l *losses) tellOfLinks(resp response) string {
	var paths []string
	for _, loss := range resp.Lost {
		if loss.Cause == turn.LinkOut {
			paths = append(paths, loss.Path)
		}
	}
	if len(paths) == 0 || l.warned {
		return ""
	}
	l.warned = true
	return fmt.Sprintf("Your changes to these paths made a symbolic link lead out of the repository, into .git or in a circle, so they have been put back:\n%s\n"+
		"Make the work do without them. A link must be relative, and stay inside the repository. Then give the whole result again.", text.Bullets(paths))
}

func (l *losses) askAboutIgnored(resp response) string {
	paths := l.undecidedPaths()
	if len(paths) == 0 || l.asked {
		return ""
	}
	l.asked = true
	remedy := "If the work needs one of them, move it to a path that is not ignored, or do without it."
	if resp.CanDeclare {
		remedy = "If one is a source file that the work needs, list it under `extra_files` with the reason, and it will be committed."
	}
	return fmt.Sprintf("Git ignores these files that you wrote, so they will not be committed, and the checks will not have them:\n%s\n"+
		"%s Delete build output and scratch files. Then give the whole result again.", text.Bullets(paths), remedy)
}

func (l *losses) undecidedPaths() []string {
	var paths []string
	for _, loss := range l.lost {
		if undecided(loss) {
			paths = append(paths, loss.Path)
		}
	}
	return paths
}

// report tells the user what they must not miss, and returns the losses that are
// left once the Turn has taken origin to commit.
func (l *losses) report(s *Scope, r role.Spec, task *Task, origin, commit string) []Loss {
	if len(l.lost)+len(l.forced) == 0 {
		return nil
	}
	who, _ := Who(r.Name, task)
	changed := s.Changed(origin, commit)
	forced := slices.DeleteFunc(l.forced, func(name string) bool { return !slices.Contains(changed, name) })
	if len(forced) > 0 {
		s.Remark("%s wrote files that git ignores, and they are committed all the same: %s. "+
			"After `tewake apply`, stage them with `git add -f`; `git check-ignore -v` shows the rule to narrow.", who, text.Some(forced))
	}

	lost := slices.DeleteFunc(l.lost, func(loss Loss) bool { return slices.Contains(changed, loss.Path) })
	var dropped, copies []string
	for i, loss := range lost {
		// The guard has told of what it put back.
		if !loss.Incidental && loss.Cause != turn.OutOfScope {
			dropped = append(dropped, loss.String())
		}
		if loss.Text != "" {
			copies = append(copies, "## "+text.Code(loss.Path)+"\n\n"+text.Fence(loss.Text))
		}
		lost[i].Text = ""
	}
	if len(dropped) == 0 {
		return lost
	}
	remark := fmt.Sprintf("%s wrote what cannot land: %s.", who, text.Some(dropped))
	if len(copies) > 0 {
		// The workspace is not kept, and the run folder is.
		saved := s.Report(path.Join("left-out", s.key+".md"), "# Ignored files that were left out\n\n"+strings.Join(copies, "\n\n"))
		remark += " A copy is in " + saved + "."
	}
	s.Remark("%s", remark)
	return lost
}

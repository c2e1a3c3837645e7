package engine

import (
	"path"
	"slices"

	"github.com/tewake/tewake/internal/glob"
	"github.com/tewake/tewake/internal/journal"
)

// PlannedFiles is the files that the tasks of a run name.
type PlannedFiles struct {
	All []string
	// Given holds those in a plan that the user gave.
	Given []string
}

// WithoutConsent returns those of paths that are protected, and whose content in
// commit neither a task's files nor an answer allows. The guard of a turn does not see
// every edit: a hook or a package manager may have made it. And a CI definition acts
// as soon as it is pushed, so a task opens one only in a plan that the user gave or
// approved. The result depends on the configuration, so call it inside a step.
func (s *Scope) WithoutConsent(commit string, paths []string, planned PlannedFiles) []string {
	protected := s.x.protected()
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		if glob.Match(ciDefinitions, path) {
			return opens(planned.Given, protected, path)
		}
		return !glob.Match(protected, path) || opens(planned.All, protected, path)
	})
	if len(paths) == 0 {
		return nil
	}
	if len(s.approvedByPerson(journal.Approval)) > 0 {
		paths = slices.DeleteFunc(paths, func(path string) bool { return opens(planned.All, protected, path) })
	}
	granted := s.grantedAsIn(commit)
	return slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(granted, path) })
}

// approvedByPerson returns the steps of the questions of one kind that a person has approved.
func (s *Scope) approvedByPerson(kind journal.QuestionKind) []journal.Step {
	questions, err := s.x.Run.Steps(journal.QuestionStep)
	s.must(err)
	name := Question{Question: journal.Question{Kind: kind}}.stepName()
	return slices.DeleteFunc(questions, func(q journal.Step) bool {
		if path.Base(path.Dir(q.Key)) != name {
			return true
		}
		answer := decode[Answer](s, q.Key, q.Data)
		return answer.Option != Approve || answer.Channel == journal.ByYes
	})
}

// grantedAsIn returns the paths that the user let a turn change, and that commit has as they saw them.
func (s *Scope) grantedAsIn(commit string) (granted []string) {
	approvals := s.approvedByPerson(journal.OutOfScope)
	turns, err := s.x.Run.Steps(journal.TurnStep)
	s.must(err)
	for _, turn := range turns {
		if turn.Finished.IsZero() {
			continue
		}
		resp := decode[response](s, turn.Key, turn.Data)
		if !slices.ContainsFunc(approvals, func(q journal.Step) bool { return q.Input == resp.Commit }) {
			continue
		}
		if !s.exists(resp.Commit) {
			continue
		}
		changedSince := s.Changed(resp.Commit, commit)
		for _, f := range resp.Scope.Contested {
			if !slices.Contains(changedSince, f.Path) {
				granted = append(granted, f.Path)
			}
		}
	}
	return granted
}

// exists reports whether git still has a commit, which `tewake clean` may have let go.
func (s *Scope) exists(commit string) bool {
	found, err := s.x.Repo.Resolve(s.x.ctx, commit)
	s.must(err)
	return found != ""
}

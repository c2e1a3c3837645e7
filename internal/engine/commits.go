package engine

import (
	"errors"
	"io"
	"io/fs"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
)

// What a workflow can ask about commits. Commits do not change, so these are
// not steps.

// Base returns the commit that the run started from.
func (s *Scope) Base() string { return s.x.Run.Base }

// EmptyRoot returns the commit that stands in for HEAD in a repository that has none.
func (s *Scope) EmptyRoot() string {
	commit, err := s.x.Repo.EmptyRoot(s.x.ctx)
	s.must(err)
	return commit
}

// Files returns the files of a commit.
func (s *Scope) Files(commit string) fs.FS {
	files, err := s.x.Repo.Files(s.x.ctx, commit)
	s.must(err)
	return files
}

// FileContent returns a file of a commit, or nothing if it has no such file.
func (s *Scope) FileContent(commit, path string) []byte {
	content, err := fs.ReadFile(s.Files(commit), path)
	if !errors.Is(err, fs.ErrNotExist) {
		s.must(err)
	}
	return content
}

// Paths returns the path of every file of a commit.
func (s *Scope) Paths(commit string) []string {
	paths, err := git.AllPaths(s.Files(commit))
	s.must(err)
	return paths
}

// Changed returns the paths that differ between two commits.
func (s *Scope) Changed(from, to string) []string {
	if from == to {
		return nil
	}
	changes, err := s.x.Repo.Changes(s.x.ctx, from, to)
	s.must(err)
	return git.Paths(changes)
}

// Unresolved returns those of paths that hold conflict markers in commit.
func (s *Scope) Unresolved(commit string, paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	left, err := s.x.Repo.WithMarkers(s.x.ctx, commit, paths)
	s.must(err)
	return left
}

// IgnoredInTheWay returns the user's ignored files that git would overwrite if they merged
// commit. Their checkout changes, so this serves only to word a hint.
func (s *Scope) IgnoredInTheWay(commit string) []string {
	paths, err := s.x.Repo.IgnoredInTheWay(s.x.ctx, commit)
	s.must(err)
	return paths
}

// Commands returns the checks' command lines for work on commit, for an agent
// to run them itself.
func (s *Scope) Commands(commit string) (lines []string) {
	suite, err := s.x.suite(s.x.ctx, "", commit)
	s.must(err)
	for _, spec := range suite.Checks {
		line := spec.Run
		if spec.Dir != "" {
			line += "   # in " + spec.Dir
		}
		for _, tolerance := range s.x.tolerances() {
			if tolerance.Check != spec.Name {
				continue
			}
			line += "   # failed before this run, and the user tolerates that: do not mend it, and add no new failure"
			if len(tolerance.Tests) > 0 {
				line += ". The tests that failed: " + text.Line(text.Some(tolerance.Tests), 0)
			}
		}
		if spec.Run != "" && !spec.AtLanding {
			lines = append(lines, line)
		}
	}
	return lines
}

// Audit returns the parts of a change that could make the checks prove less.
func (s *Scope) Audit(from, to string) []toolchain.Concern {
	suite, err := s.x.suite(s.x.ctx, "", from)
	s.must(err)
	patch, w := io.Pipe()
	defer patch.Close()            //nolint:errcheck // always nil
	masked := s.x.Masker.Writer(w) // a concern may quote a line
	go func() {
		w.CloseWithError(errors.Join(s.x.Repo.Diff(s.x.ctx, masked, from, to, git.DiffOptions{}), masked.Close()))
	}()
	concerns, err := toolchain.Audit(patch, suite)
	s.must(err)
	return concerns
}

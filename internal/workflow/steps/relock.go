package steps

import (
	"cmp"
	"context"
	"io/fs"
	"slices"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
)

// A lock file in conflict is not merged. It is taken as the other side has it, and
// brought into line with the manifests once those have no conflict left.

// setLocksAside takes such files out of the change's conflicts. One that a side
// has deleted stays among them, or it would come back. own is the change as it was, if known.
func (c *Change) setLocksAside(s *engine.Scope, own string) {
	if !slices.ContainsFunc(c.Stack.Conflicts, toolchain.IsLockFile) {
		return
	}
	theirs := cmp.Or(c.Merges, c.Stack.Base)
	locks := engine.Do(s, "locks", func(s *engine.Scope) []string {
		files := s.Files(c.Commit)
		return slices.DeleteFunc(slices.Clone(c.Stack.Conflicts), func(path string) bool {
			return toolchain.Relock(path, files) == "" || slices.ContainsFunc([]string{theirs, cmp.Or(own, c.Stack.Base)}, func(side string) bool {
				_, err := fs.Stat(s.Files(side), path)
				return err != nil
			})
		})
	})
	c.Commit = engine.Git(s, "their-locks", c.Commit, func(ctx context.Context, repo *git.Repo) (string, error) {
		return s.Pin(repo.Restore(ctx, c.Commit, theirs, locks))
	})
	c.locks = text.Union(c.locks, locks)
	c.Stack.Conflicts = slices.DeleteFunc(slices.Clone(c.Stack.Conflicts), func(path string) bool { return slices.Contains(locks, path) })
}

// relock reports whether every lock file that was set aside has been generated.
// One that cannot be is left to the change's author.
func (c *Change) relock(s *engine.Scope) bool {
	ok := true
	for _, lock := range c.locks {
		made := s.Generate(c.Commit, toolchain.Relock(lock, s.Files(c.Commit)), []string{lock})
		if len(made.Failure) > 0 {
			s.Say(journal.Bad, "%s could not be generated again", lock)
			c.Evidence, ok = append(c.Evidence, CheckEvidence(made.Failure, "when "+lock+", which was in conflict, was to be generated again. Bring it into line with the manifests")...), false
			continue
		}
		c.Commit = made.Commit
		s.Say(journal.Info, "%s was in conflict, and has been generated again", lock)
	}
	c.locks = nil
	return ok
}

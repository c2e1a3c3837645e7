package steps

import (
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/land"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
)

// A lock file in conflict is not merged as text. It is merged entry by entry where
// tewake knows how, or else taken as one side has it. Once the manifests have no
// conflict left, the package manager brings it into line with them, and the result
// must still have the versions that each side chose.

// lockConflict is a lock file that is still to be generated. It is stored.
type lockConflict struct {
	Path string `json:"path"`
	// Merged is a commit that has the file merged, if that could be done.
	Merged string `json:"merged,omitempty"`
	// Sides holds a commit for each side's version of the file.
	Sides []string `json:"sides,omitempty"`
	// Chosen holds the versions that the sides chose, unless they are Unreadable.
	Chosen     []toolchain.VersionChange `json:"chosen,omitempty"`
	Unreadable bool                      `json:"unreadable,omitempty"`

	sentBack bool // its author has been asked to restore versions
}

// UnmarshalJSON also reads a bare path, which is all that older journals have.
func (l *lockConflict) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &l.Path) == nil {
		return nil
	}
	type plain lockConflict
	return json.Unmarshal(data, (*plain)(l))
}

// setLocksAside takes lock files out of the change's conflicts. One that a side
// has deleted stays among them, or it would come back. merged holds the changes
// that were put on the stack's base, and own is this change as it was, if known.
func (c *Change) setLocksAside(s *engine.Scope, merged []land.Change, own string) {
	if !slices.ContainsFunc(c.Stack.Conflicts, toolchain.IsLockFile) {
		return
	}
	theirs := cmp.Or(c.Merges, c.Stack.Base)
	locks := engine.Do(s, "locks", func(s *engine.Scope) []lockConflict {
		var locks []lockConflict
		for _, path := range c.Stack.Conflicts {
			lacks := func(side string) bool {
				_, err := fs.Stat(s.Files(side), path)
				return err != nil
			}
			if toolchain.Relock(path, s.Files(c.Commit)) != "" && !lacks(theirs) && !lacks(cmp.Or(own, c.Stack.Base)) {
				locks = append(locks, examineLock(s, path, c.Stack.Base, merged))
			}
		}
		return locks
	})
	c.Commit = engine.Git(s, "their-locks", c.Commit, func(ctx context.Context, repo *git.Repo) (commit string, err error) {
		commit = c.Commit
		for _, lock := range locks {
			commit, err = repo.Restore(ctx, commit, cmp.Or(lock.Merged, theirs), []string{lock.Path})
			if err != nil {
				return "", err
			}
		}
		return s.Pin(commit, nil)
	})
	for _, lock := range locks {
		if i := slices.IndexFunc(c.locks, func(earlier lockConflict) bool { return earlier.Path == lock.Path }); i >= 0 {
			lock.Chosen = append(lock.Chosen, c.locks[i].Chosen...)
			c.locks[i] = lock
		} else {
			c.locks = append(c.locks, lock)
		}
		c.Stack.Conflicts = slices.DeleteFunc(slices.Clone(c.Stack.Conflicts), func(path string) bool { return path == lock.Path })
	}
}

// examineLock finds what base and the changes that were put on it did to a lock file.
func examineLock(s *engine.Scope, path, base string, changes []land.Change) lockConflict {
	lock := lockConflict{Path: path, Sides: []string{base}}
	versionsIn := func(commit string) []toolchain.Locked {
		versions, readable := toolchain.LockedVersions(path, s.FileContent(commit, path))
		lock.Unreadable = lock.Unreadable || !readable
		return versions
	}
	content, mergeable := s.FileContent(base, path), true
	for _, change := range changes {
		if !slices.Contains(s.Changed(change.Base, change.Commit), path) {
			continue
		}
		lock.Sides = append(lock.Sides, change.Commit)
		before := versionsIn(change.Base)
		for _, side := range []string{base, change.Commit} {
			lock.Chosen = append(lock.Chosen, toolchain.VersionChanges(before, versionsIn(side))...)
		}
		if mergeable {
			content, mergeable = toolchain.MergeLock(path, s.FileContent(change.Base, path), content, s.FileContent(change.Commit, path))
		}
	}
	if mergeable && len(lock.Sides) > 1 {
		lock.Merged = engine.Git(s, "merge-lock", base, func(ctx context.Context, repo *git.Repo) (string, error) {
			return s.Pin(repo.WithFiles(ctx, base, map[string]string{path: string(content)}))
		})
	}
	return lock
}

// undoneIn returns the versions that a side chose, and that commit has lost.
func (l lockConflict) undoneIn(s *engine.Scope, commit string) []string {
	if len(l.Chosen) == 0 {
		return nil
	}
	versions, _ := toolchain.LockedVersions(l.Path, s.FileContent(commit, l.Path))
	var undone []string
	for _, chosen := range l.Chosen {
		if chosen.UndoneIn(versions) {
			undone = append(undone, chosen.String())
		}
	}
	return text.Union(undone)
}

// relock reports whether every lock file that was set aside has been generated.
// One that cannot be, or that loses a version, is left to the change's author. If
// the author does not restore the version either, the user is told.
func (c *Change) relock(s *engine.Scope) bool {
	ok := true
	var sentBack []lockConflict
	for _, lock := range c.locks {
		if !c.generate(s, lock) {
			ok = false
			continue
		}
		undone := lock.undoneIn(s, c.Commit)
		switch {
		case len(undone) > 0 && !lock.sentBack:
			s.Say(journal.Bad, "%s was generated again, and has lost %s", lock.Path, text.Some(undone))
			view := struct{ Path, Undone string }{lock.Path, text.Line(strings.Join(undone, ", "), 2000)}
			c.Evidence = append(c.Evidence, Evidence{Gist: requests.Render("versions-lost", view)})
			lock.sentBack, ok = true, false
			sentBack = append(sentBack, lock)
		case len(undone) > 0:
			s.Remark("%s was in conflict, and the merge has lost versions that a side had chosen: %s. Upgrade them again if you still need them.",
				lock.Path, text.Some(undone))
		case lock.Unreadable:
			s.Remark("%s was in conflict, and has been generated again from one side. tewake cannot read it, "+
				"so look for upgrades of the other side that changed only this file.", lock.Path)
		default:
			s.Say(journal.Info, "%s was in conflict, and has been generated again", lock.Path)
		}
	}
	c.locks = sentBack
	return ok
}

// generate has the package manager write the lock file, and reports whether it
// did. If that loses a version, it starts from each side's file in turn, and takes
// the first result that loses none.
func (c *Change) generate(s *engine.Scope, lock lockConflict) bool {
	command, paths := toolchain.Relock(lock.Path, s.Files(c.Commit)), []string{lock.Path}
	made := s.Generate(c.Commit, command, paths)
	if len(made.Failure) > 0 {
		s.Say(journal.Bad, "%s could not be generated again", lock.Path)
		where := "when " + lock.Path + ", which was in conflict, was to be generated again. Bring it into line with the manifests"
		c.Evidence = append(c.Evidence, CheckEvidence(made.Failure, where)...)
		return false
	}
	tried := c.Commit
	c.Commit = made.Commit
	if lock.sentBack || len(lock.undoneIn(s, c.Commit)) == 0 {
		return true
	}
	for _, side := range lock.Sides {
		start := engine.Git(s, "side-lock", tried+side, func(ctx context.Context, repo *git.Repo) (string, error) {
			return s.Pin(repo.Restore(ctx, tried, side, paths))
		})
		if start == tried {
			continue
		}
		other := s.Generate(start, command, paths)
		if len(other.Failure) == 0 && len(lock.undoneIn(s, other.Commit)) == 0 {
			c.Commit = other.Commit
			break
		}
	}
	return true
}

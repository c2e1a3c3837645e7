package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
)

// Mirror is a folder of text files that both a run and the user write in.
type Mirror struct {
	Folder string // within the project
	// Load reads the files that count, by their paths within the folder.
	Load func(fs.FS) (map[string]string, error)
	// Seen is how they last were, or nil at first, and Ours what the run has made of some since.
	Seen, Ours map[string]string
}

// Mirrored is how the folder is now, beside how it was seen.
type Mirrored struct {
	Changed map[string]string `json:"changed,omitempty"`
	Removed []string          `json:"removed,omitempty"`
	// Theirs holds each file that the user had edited, as they left it.
	Theirs map[string]string `json:"theirs,omitempty"`
	// Conflicts are the files in which both changed the same lines. The user's stand.
	Conflicts []string `json:"conflicts,omitempty"`
	// Problem is why the folder could not be read. Nothing was written then.
	Problem string `json:"problem,omitempty"`
}

// Exchange writes the run's changes to the user's folder and takes in theirs,
// merging where both have changed a file.
func (s *Scope) Exchange(m Mirror) Mirrored {
	return step(s, journal.Step{Key: s.stepKey("exchange"), Kind: journal.GitStep}, func(*pending) Mirrored {
		present, err := m.Load(os.DirFS(s.x.userPath(m.Folder)))
		if err != nil {
			return Mirrored{Problem: fault.Explain(err)}
		}
		for name := range m.Ours {
			if _, read := present[name]; !read && s.Present(filepath.Join(m.Folder, name)) {
				return Mirrored{Problem: filepath.Join(m.Folder, name) + " is behind a linked folder, or is no plain file. Put a real folder or file there."}
			}
		}
		out, masker := Mirrored{Changed: map[string]string{}, Theirs: map[string]string{}}, s.x.Masker
		for _, name := range text.Union(slices.Sorted(maps.Keys(m.Ours)), slices.Sorted(maps.Keys(present)), slices.Sorted(maps.Keys(m.Seen))) {
			seen, known := m.Seen[name]
			now, exists := present[name]
			ours, changed := m.Ours[name]
			if shown := masker.String(now); exists && m.Seen != nil && shown != seen && shown != ours {
				out.Theirs[name] = shown
			}
			if changed {
				merged, ok := ours, true
				if exists && now != seen && now != ours {
					merged, ok, err = s.x.Repo.MergeText(s.x.ctx, seen, now, ours)
					s.must(err)
				}
				if !ok {
					out.Conflicts = append(out.Conflicts, name)
				} else if merged != now || !exists {
					s.must(s.x.writeInside(filepath.Join(m.Folder, name), merged))
					now, exists = merged, true
				}
			}
			if now = masker.String(now); !exists {
				out.Removed = append(out.Removed, name)
			} else if !known || now != seen {
				out.Changed[name] = now
			}
		}
		return out
	})
}

// writeInside replaces a file of the project, and keeps its line ends. It follows
// links, but not out of the project: a cloned repository may have brought them.
func (x *execution) writeInside(name, content string) error {
	root, err := os.OpenRoot(x.Repo.Root)
	if err != nil {
		return err
	}
	defer root.Close() //nolint:errcheck // only a handle
	path := x.userPath(name)
	old, err := root.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = root.MkdirAll(filepath.Dir(name), 0o777)
	} else if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err == nil {
		err = writeWhole(path, text.EncodeLike(old, content))
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", name, err)
	}
	return nil
}

// Present reports whether the user's checkout has a file. It is not a step, so it
// belongs inside a Do.
func (s *Scope) Present(name string) bool {
	_, err := os.Stat(s.x.userPath(name))
	return err == nil
}

package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/status"
)

// taskTable is the file of the run folder whose Status column is kept current.
const taskTable = "planner/tasks.md"

// folder is the run folder in the user's checkout: a copy, for people to read,
// of files that the journal holds.
type folder struct {
	project      string
	run          *journal.Run
	tasksChanged atomic.Bool

	mu    sync.Mutex
	paths map[string]bool
}

func openFolder(project string, run *journal.Run) (*folder, error) {
	f := &folder{project: project, run: run, paths: map[string]bool{}}
	stored, err := run.FilePaths()
	if err != nil {
		return nil, err
	}
	for _, p := range stored {
		f.paths[p] = true
	}
	return f, f.inside(f.restore)
}

// shown returns the path of a file from the project's root.
func (f *folder) shown(name string) string { return path.Join(status.Folder(f.run.ID), name) }

// add writes a report, numbering it if its name asks for that.
func (f *folder) add(name, content string) (journal.File, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if stem, numbered := strings.CutSuffix(name, "-N.md"); numbered {
		for n := 1; numbered; n++ {
			name = fmt.Sprintf("%s-%d.md", stem, n)
			numbered = f.paths[name]
		}
	}
	f.paths[name] = true
	return journal.File{Path: name, Text: content}, f.replace(name, content)
}

func (f *folder) refreshTasks() error {
	if !f.tasksChanged.Swap(false) {
		return nil
	}
	if err := f.run.Write(); err != nil {
		return err
	}
	stored, states, err := status.Tasks(f.run)
	if err != nil || len(stored) == 0 {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.replace(taskTable, planfile.Table(stored, func(id string) string { return string(states[id]) }))
}

func (f *folder) replace(name, content string) error {
	return f.inside(func(root *os.Root) error {
		// Such as after `git clean -x` in mid-run.
		if _, err := root.Stat(f.shown(".gitignore")); errors.Is(err, fs.ErrNotExist) {
			if err := f.restore(root); err != nil {
				return err
			}
		}
		return f.write(root, name, content)
	})
}

// restore writes the stored files that are missing. The folder ignores itself,
// so the user's own ignore files need no change.
func (f *folder) restore(root *os.Root) error {
	if err := f.write(root, ".gitignore", "*\n"); err != nil {
		return err
	}
	f.tasksChanged.Store(true)
	if err := f.run.Write(); err != nil {
		return err
	}
	stored, err := f.run.FilePaths()
	if err != nil {
		return err
	}
	for _, name := range stored {
		if _, err := root.Stat(f.shown(name)); !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		content, err := f.run.FileText(name)
		if err != nil {
			return err
		}
		if err := f.write(root, name, content); err != nil {
			return err
		}
	}
	return nil
}

func (f *folder) write(root *os.Root, name, content string) error {
	if err := root.MkdirAll(path.Dir(f.shown(name)), 0o777); err != nil {
		return err
	}
	return root.WriteFile(f.shown(name), []byte(content), 0o666)
}

// inside calls do with the project as a root, which no name and no link that a
// cloned repository brought along can leave.
func (f *folder) inside(do func(*os.Root) error) error {
	root, err := os.OpenRoot(f.project)
	if err == nil {
		err = errors.Join(do(root), root.Close())
	}
	if err != nil {
		return fmt.Errorf("write the run folder: %w", err)
	}
	return nil
}

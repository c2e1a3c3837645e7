package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/redact"
)

// Workspace is one private checkout. It is not for concurrent use.
type Workspace struct {
	Name    string
	Dir     string // the project's files
	Inputs  string // beside Dir: files for a turn to read
	Scratch string // beside Dir: files that a turn needs and the project does not
	Private string // beside Dir: what tools install or build for this workspace alone

	kind   Kind // of its lease
	lease  lease
	repo   *git.Repo
	home   string // the parent of all of these
	index  *git.Index
	inner  map[string]*Workspace // of submodules, by path
	masker *redact.Masker

	onKept func(git.Kept)

	// Files in home, which outlast the process.
	indexFile  string
	held       note   // the commit of the last Checkout that completed
	left       note   // the snapshot that was last accounted for since
	copied     note   // the paths that Copy has brought since
	included   note   // the ignored paths that snapshots take since
	started    note   // whose time is that of MarkStart
	setup      note   // the setup stamp, then the folders that setup left
	kept       note   // the ignored paths that are no leftovers
	hooks      note   // the folder of hooks that setup installed
	filled     note   // the submodules that may have files in them
	siblings   note   // the entries of home that hold copies of siblings
	temp       note   // the folder that holds Temp
	visited    note   // the run and the holder under which a person was let in
	innerHomes string // a folder with the home of each

	// What only this process knows.
	clean     string     // the commit that the files are at; "" once anything may have run
	indexed   indexState // what the private index holds
	manifests []string   // the files that may name siblings; nil until they are needed
}

func newWorkspace(repo *git.Repo, name, home, dir string) *Workspace {
	in := func(name string) string { return filepath.Join(home, name) }
	return &Workspace{
		Name: name, Dir: dir, Inputs: in("inputs"), Scratch: in("scratch"), Private: in("private"),
		repo: repo, home: home, index: repo.Index(dir, in("index")), inner: map[string]*Workspace{},
		indexFile: in("index"), held: note(in("held")), left: note(in("left")), copied: note(in("copied")), setup: note(in("setup")),
		kept: note(in("kept")), hooks: note(in("hooks")), filled: note(in("filled")), innerHomes: in("submodules"),
		included: note(in("included")), started: note(in("started")), siblings: note(in("siblings")), temp: note(in("temp")),
		visited: note(in("visited")),
	}
}

// Touch announces that something is about to run here, so that the next
// Checkout looks at the files, unless a Snapshot has done so.
func (w *Workspace) Touch() { w.clean = "" }

func (w *Workspace) forget() { w.clean, w.indexed, w.manifests = "", indexState{}, nil }

// Holds reports whether the last Checkout that completed, in any process, was
// of commit, and the folder is still there. It may hold edits.
func (w *Workspace) Holds(commit string) bool {
	return commit != "" && w.held.first() == commit && hasEntries(w.Dir)
}

// Leave records a pinned snapshot as accounted for, so that later edits by hand
// can be told from it.
func (w *Workspace) Leave(snapshot string) error {
	if err := w.left.remove(); err != nil {
		return err
	}
	return w.left.add(snapshot)
}

// Left returns what Leave recorded since the last Checkout, or else that Checkout's commit.
func (w *Workspace) Left() string { return cmp.Or(w.left.first(), w.held.first()) }

// ResetFolders leaves Inputs and Scratch there and empty.
func (w *Workspace) ResetFolders() error {
	for _, folder := range []string{w.Inputs, w.Scratch} {
		if err := emptyFolder(folder); err != nil {
			return fmt.Errorf("reset workspace %s: %w", w.Name, err)
		}
	}
	return nil
}

// Env returns what to add to git.Environ for a process that runs here. If the
// workspace's .git is gone, git then finds no repository rather than one
// further up.
func (w *Workspace) Env() []string {
	return []string{"GIT_CEILING_DIRECTORIES=" + w.home}
}

// Writable returns the folders that a process here may change. They leave out what
// tewake notes about the workspace, and its Inputs.
func (w *Workspace) Writable() []string {
	folders := []string{w.Dir, w.Scratch, w.Private}
	for _, top := range w.siblings.read() {
		folders = append(folders, filepath.Join(w.home, top))
	}
	return folders
}

// discard removes the checkout and all that is known about it.
func (w *Workspace) discard() error {
	w.forget()
	paths := []string{
		string(w.held), string(w.left), string(w.setup), string(w.kept), string(w.copied),
		w.indexFile, w.Dir, string(w.filled), w.innerHomes, w.Private,
	}
	for _, path := range paths {
		if err := removeAll(path); err != nil {
			return err
		}
	}
	return w.removeTemp()
}

// indexState ties a commit to the index file that held it, so that a file that
// was removed or replaced since is noticed.
type indexState struct {
	commit string
	file   os.FileInfo
	// settled means that git need not read any unchanged file to compare it.
	settled bool
}

func (w *Workspace) noteIndex(commit string, settled bool) error {
	file, err := os.Stat(w.indexFile)
	w.indexed = indexState{commit, file, settled}
	return err
}

func (w *Workspace) indexHolds(commit string) bool {
	then := w.indexed.file
	now, err := os.Stat(w.indexFile)
	return err == nil && w.indexed.commit == commit &&
		os.SameFile(then, now) && then.Size() == now.Size() && then.ModTime().Equal(now.ModTime())
}

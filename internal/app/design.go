package app

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/workflow/design"
)

// DesignRequest is what `tewake design` is asked for.
type DesignRequest struct {
	Text  string
	Out   string // from the current folder; empty means the default
	Mode  string // empty means as detected
	Stack string
	Dirty bool
}

// Design returns the job of a new design.
func (a *App) Design(ctx context.Context, req DesignRequest, opts Options) (*Job, error) {
	if strings.TrimSpace(req.Text) == "" {
		return nil, fault.New("the brief is empty").Remedy("Say what to design, as in `tewake design \"an app for booking meeting rooms\"`, or give --file.")
	}
	if _, err := (designdoc.Stack{}).With(req.Stack); err != nil {
		return nil, err
	}
	r, title, err := a.request(ctx, RunRequest{Text: req.Text})
	if err != nil {
		return nil, err
	}
	folder, set, err := a.documents("--out", req.Out)
	if err != nil {
		return nil, err
	}
	for _, name := range set.Wanted() {
		dir := filepath.Join(folder, path.Dir(name))
		if info, err := os.Lstat(filepath.Join(a.repo.Root, dir)); err == nil && !info.IsDir() {
			return nil, fault.New("%s is a link or a file", dir).Remedy("Put a real folder there, or give another --out.")
		}
	}
	r.Design = design.Options{Out: folder, Mode: designdoc.Mode(req.Mode), Stack: req.Stack}
	switch r.Design.Mode {
	case designdoc.Greenfield, designdoc.Brownfield:
	case "":
		if r.Design.Mode, err = a.modeOf(ctx, set); err != nil {
			return nil, err
		}
	default:
		return nil, fault.New("--mode: there is no mode %q", req.Mode).Remedy("Give greenfield or brownfield.")
	}
	return a.newRun(ctx, designCommand, r, title, req.Dirty, opts)
}

// documents reads the folder that a flag names, and returns its path from the project's root.
func (a *App) documents(flag, given string) (folder string, set *designdoc.Set, err error) {
	if folder, err = a.userFile(cmp.Or(given, filepath.Join(a.repo.Root, design.DefaultOut))); err != nil {
		return "", nil, err
	}
	root, err := os.OpenRoot(a.repo.Root)
	if err != nil {
		return "", nil, err
	}
	defer root.Close() //nolint:errcheck // only a handle
	info, err := root.Stat(folder)
	top, _, _ := strings.Cut(folder, "/")
	if folder == "." || top == ".git" || top == ".orchestrator" || err == nil && !info.IsDir() || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", nil, fault.New("%s: %s is not a folder for documents inside the project", flag, folder).Remedy("Give one such as docs/design.")
	}
	set, err = readSet(filepath.Join(a.repo.Root, folder), folder)
	return folder, set, err
}

func readSet(dir, shown string) (*designdoc.Set, error) {
	files, err := designdoc.Load(os.DirFS(dir), shown)
	if err != nil {
		return nil, err
	}
	return designdoc.New(files, shown)
}

// ReadDocuments reads a set of design documents. It needs no repository.
func ReadDocuments(dir string) (*designdoc.Set, error) {
	set, err := readSet(dir, filepath.Clean(dir))
	if err == nil && !set.Files.Any() {
		err = noDocuments(dir)
	}
	return set, err
}

func noDocuments(dir string) error {
	return fault.New("%s has no design documents, such as %s", dir, designdoc.Context).
		Remedy("Give the folder that holds requirements/, or have a set written with `tewake design`.")
}

var sourceExtensions = strings.Fields(".c .cc .cpp .cs .clj .cob .dart .ex .go .hs .java .js .jsx .kt .lua .m .php .pl .py .r .rb .rs .scala .sh .sql .svelte .swift .tf .ts .tsx .vb .vue .zig")

// modeOf looks for design documents, and for source code outside hidden folders.
func (a *App) modeOf(ctx context.Context, set *designdoc.Set) (designdoc.Mode, error) {
	paths, err := a.repo.Uncommitted(ctx)
	if err != nil {
		return "", err
	}
	head, err := a.repo.Head(ctx)
	if err == nil && head != "" {
		var committed []string
		committed, err = a.pathsOf(ctx, head)
		paths = append(paths, committed...)
	}
	if set.Files.Any() || slices.ContainsFunc(paths, func(name string) bool {
		return !strings.HasPrefix(name, ".") && slices.Contains(sourceExtensions, path.Ext(name))
	}) {
		return designdoc.Brownfield, err
	}
	return designdoc.Greenfield, err
}

func (a *App) pathsOf(ctx context.Context, commit string) ([]string, error) {
	files, err := a.repo.Files(ctx, commit)
	if err != nil {
		return nil, err
	}
	return git.AllPaths(files)
}

func onlyDesign(r *journal.Run) error {
	return fault.New("%s is a design, whose documents are in your checkout", r.ID).Remedy("Build some of its requirements with `tewake run --implements FR-001`.")
}

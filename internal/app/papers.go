package app

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/workflow/design"
	"github.com/tewake/tewake/internal/workflow/plan"
	"github.com/tewake/tewake/internal/workflow/run"
	"github.com/tewake/tewake/internal/workflow/team"
)

// PlanPapers is a run's plan with the argument over it, as Markdown. A part that
// has not been written is empty.
type PlanPapers struct {
	Text string
	// File is set while the plan is up for approval. Text is then what the file
	// holds, with the user's edits, since that is what an answer is about.
	File string
	// Discussion holds each objection with its answer and its end.
	Discussion string
}

// PlanPapers returns the latest plan of a run.
func (a *App) PlanPapers(d status.Detail) (papers PlanPapers, err error) {
	r, err := a.find(d.ID)
	if err != nil {
		return papers, err
	}
	if papers.Discussion, err = r.FileText(plan.DiscussionFile); err != nil {
		return papers, err
	}
	for _, q := range d.Questions {
		if q.Kind == journal.Approval && q.File != "" && d.Workflow == planCommand && d.Branch == nil {
			name := q.File
			if !filepath.IsAbs(name) {
				name = filepath.Join(a.repo.Root, name)
			}
			content, unread := designdoc.Read(os.DirFS(filepath.Dir(name)), filepath.Base(name), q.File)
			masker, err := a.maskerOf(r)
			papers.Text, papers.File = masker.String(content), q.File
			return papers, errors.Join(unread, err)
		}
	}
	for _, name := range []string{team.PlanCopy, run.PlanFile, plan.ApprovedFile, plan.LatestDraft(d.Reports)} {
		if papers.Text, err = r.FileText(name); err != nil || papers.Text != "" {
			return papers, err
		}
	}
	p, err := readPins(r)
	papers.Text = p.request.PlanText
	return papers, err
}

// DesignPapers is the documents of a design, as the user's checkout has them now.
type DesignPapers struct {
	Folder string // from the project's root
	Set    *designdoc.Set
	// Gate is the run's last verdict. It is nil before the first.
	Gate *designdoc.Report
}

// DesignPapers returns what a design has written.
func (a *App) DesignPapers(ref string) (papers DesignPapers, err error) {
	r, err := a.find(ref)
	if err != nil {
		return papers, err
	}
	p, err := readPins(r)
	if err != nil {
		return papers, err
	}
	masker, err := a.maskerOf(r)
	if err != nil {
		return papers, err
	}
	if papers.Folder, err = a.userFile(filepath.Join(a.repo.Root, cmp.Or(p.request.Design.Out, design.DefaultOut))); err != nil {
		return papers, err
	}
	files, err := a.filesWithin(papers.Folder)
	if err != nil {
		return papers, err
	}
	for name, content := range files {
		files[name] = masker.String(content)
	}
	if papers.Set, err = designdoc.New(files, papers.Folder); err != nil {
		return papers, err
	}
	gate, err := r.FileText(design.GateFile)
	if err == nil && gate != "" {
		err = json.Unmarshal([]byte(gate), &papers.Gate)
	}
	return papers, err
}

// filesWithin follows no link out of a folder of the project. One that came with a
// clone could put any file of the user's into a report.
func (a *App) filesWithin(folder string) (designdoc.Files, error) {
	project, err := os.OpenRoot(a.repo.Root)
	if err != nil {
		return nil, err
	}
	defer project.Close() //nolint:errcheck // only a handle
	root, err := project.OpenRoot(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return designdoc.Files{}, nil
	} else if err != nil {
		return nil, fault.New("%v", err).Remedy("Make %s a folder within the project.", folder)
	}
	defer root.Close() //nolint:errcheck // only a handle
	return designdoc.Load(root.FS(), folder)
}

// SaveInFolder writes a file in a run's folder, and returns its absolute path.
// The journal keeps no copy.
func (a *App) SaveInFolder(s status.Run, name, content string) (string, error) {
	root, err := os.OpenRoot(a.repo.Root)
	if err != nil {
		return "", err
	}
	defer root.Close() //nolint:errcheck // only a handle
	if err := root.MkdirAll(s.Folder, 0o777); err != nil {
		return "", err
	}
	for name, content := range map[string]string{".gitignore": "*\n", name: content} { // the folder may have been deleted
		if err := root.WriteFile(path.Join(s.Folder, name), []byte(content), 0o666); err != nil {
			return "", err
		}
	}
	return filepath.Join(a.repo.Root, s.Folder, name), nil
}

package app

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/text"
)

// Implementing names requirements of a design.
type Implementing struct {
	Implements []string // IDs and ranges of them
	Docs       string   // from the current folder; empty means the default
}

// pinnedDesign is what a run keeps of the documents.
type pinnedDesign struct {
	Folder  string `json:"folder"`
	Excerpt string `json:"excerpt"`
	// Request stands in for one of the user's.
	Request string `json:"request"`
	// Commit is the first that had the documents as the checkout did, and Files are
	// those of them that the user had not committed.
	Commit string   `json:"commit,omitempty"`
	Files  []string `json:"files,omitempty"`
}

func (a *App) pinDesign(r *request, im Implementing) error {
	if len(im.Implements) == 0 {
		if im.Docs != "" {
			return fault.New("--docs says where the requirements of --implements are").Remedy("Give that too, as in --implements FR-001,FR-002.")
		}
		return nil
	}
	folder, set, err := a.documents("--docs", im.Docs)
	if err != nil {
		return err
	} else if !set.Files.Any() {
		return noDocuments(folder)
	}
	var titles []string
	for _, given := range im.Implements {
		ids := designdoc.IDs(strings.ToUpper(given))
		if len(ids) == 0 || !set.IsRequirement(ids[0]) || !set.IsRequirement(ids[len(ids)-1]) {
			return fault.New("--implements: %s defines no requirement %q", folder, given).Remedy("`tewake check-docs %s --matrix` lists them.", folder)
		}
		r.Implements = text.Union(r.Implements, slices.DeleteFunc(ids, func(id string) bool { return !set.IsRequirement(id) }))
	}
	for _, id := range r.Implements {
		titles = append(titles, cmp.Or(text.Line(set.Lookup(id).Title, 80), id))
	}
	words := "%s\n\nImplement %s of the design."
	if text.Language(set.Lookup(r.Implements[0]).Text(), "") == "ja" {
		words = "%s\n\n設計書の %s を実装する。"
	}
	request := fmt.Sprintf(words, strings.Join(titles, ", "), strings.Join(r.Implements, ", "))
	r.Documents = pinnedDesign{Folder: folder, Excerpt: a.masker.String(set.Excerpt(r.Implements, folder)), Request: a.masker.String(request)}
	return nil
}

// withDocuments returns commit with the documents as the user's checkout had them
// when they were first pinned.
func (j *Job) withDocuments(ctx context.Context, commit string) (string, error) {
	repo, docs := j.app.repo, &j.request.Documents
	if docs.Folder == "" {
		return commit, nil
	}
	kept, err := "", error(nil)
	if docs.Commit != "" { // `tewake clean` may have let it go
		kept, err = repo.Resolve(ctx, docs.Commit)
	}
	if err != nil {
		return "", err
	} else if kept != "" {
		return repo.Restore(ctx, commit, kept, docs.Files)
	}
	snapshot, err := repo.SnapshotCheckout(ctx, commit)
	if err != nil {
		return "", err
	}
	if docs.Files, err = repo.Uncommitted(ctx); err != nil {
		return "", err
	}
	set, err := readSet(filepath.Join(repo.Root, docs.Folder), docs.Folder)
	if err != nil {
		return "", err
	}
	docs.Files = slices.DeleteFunc(docs.Files, func(name string) bool {
		name, inside := strings.CutPrefix(name, docs.Folder+"/")
		return !inside || !set.Includes(name)
	})
	docs.Commit, err = repo.Restore(ctx, commit, snapshot, docs.Files)
	return docs.Commit, err
}

// reference gives every role the part of the design that the run is about.
func (r request) reference() engine.Reference {
	if len(r.Implements) == 0 {
		return engine.Reference{}
	}
	return engine.Reference{
		Prompt: fmt.Sprintf("This run implements %s of the design in `%s/`. `design.md` among your input files has those requirements, and the screens, "+
			"APIs and entities that they reach: read it, and keep to it. In a plan, each of them needs a task that has its ID in its description, "+
			"and a task names only those that it builds.", strings.Join(r.Implements, ", "), r.Documents.Folder),
		Files: []engine.File{{Name: "design.md", Text: r.Documents.Excerpt}},
	}
}

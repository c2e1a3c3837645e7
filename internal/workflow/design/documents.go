package design

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
)

// How the documents pass between the user's checkout and the roles' workspaces.

// exchange publishes ours and takes in the user's edits. It returns the files in
// which the two conflict.
func (d *design) exchange(ours designdoc.Files) (conflicts []string) {
	s, files := d.s, d.set.Files
	for {
		m := s.Exchange(engine.Mirror{Folder: d.Out, Seen: files, Ours: ours, Load: func(folder fs.FS) (map[string]string, error) {
			return designdoc.Load(folder, d.Out)
		}})
		problem := m.Problem
		if problem == "" {
			d.noteEdits(files, m.Theirs)
			d.noteIDs(files, m.Theirs)
			files, ours, conflicts = files.With(m.Changed), nil, append(conflicts, m.Conflicts...)
			maps.DeleteFunc(files, func(name, _ string) bool { return slices.Contains(m.Removed, name) })
			if d.original != nil && maps.Equal(files, d.set.Files) {
				return conflicts
			}
			set, err := designdoc.New(files, d.Out)
			if err == nil {
				d.take(set)
				return conflicts
			}
			problem = fault.Explain(err)
		}
		s.Decide(engine.Question{About: text.Digest(problem), Question: journal.Question{
			Kind: journal.Unreadable, Options: []string{engine.Retry, engine.Abort}, Text: prompts.Render("unreadable", problem),
		}}, "the documents cannot be read")
	}
}

// take makes set the documents.
func (d *design) take(set *designdoc.Set) {
	earlier := d.set
	board, ok := set.Files[designdoc.BlackboardFile]
	if ok && board != earlier.Files[designdoc.BlackboardFile] || d.original == nil {
		d.project = set.Board.Project
	}
	if d.set = set; d.original != nil {
		d.spread(earlier)
	}
}

// aggregate writes what code derives from the documents: the blackboard, with
// those contracts, and the traceability matrix.
func (d *design) aggregate(contributions []designdoc.Contribution) {
	if d.project.Type == "" { // before the requirements
		return
	}
	type derived struct {
		Files     designdoc.Files
		Overruled []string
	}
	out := engine.Do(d.s, "blackboard", func(*engine.Scope) derived {
		board, overruled := d.set.Aggregate(d.project, contributions)
		files := designdoc.Files{designdoc.BlackboardFile: board.YAML()}
		if !d.lacks(designdoc.Traceability) {
			files[designdoc.Traceability] = designdoc.WithGenerated(d.set.Files[designdoc.Traceability], prompts.Render("matrix-"+d.headings, d.set.Matrix()))
		}
		maps.DeleteFunc(files, func(name, content string) bool { return content == d.set.Files[name] })
		return derived{files, overruled}
	})
	for _, line := range out.Overruled {
		d.s.Say(journal.Warn, "%s", line)
	}
	if d.overruled = text.Union(d.overruled, out.Overruled); len(out.Files) > 0 {
		d.exchange(out.Files)
	}
}

// checkOut returns the project with the documents, and the outlines of those that
// are to be written. Being tracked, they are taken even where git ignores them.
func (d *design) checkOut(assignments []assignment) string {
	want := d.set.Files.With(nil)
	maps.DeleteFunc(want, func(name, _ string) bool { return designdoc.OwnerOf(name) == "" && name != designdoc.BlackboardFile })
	for _, a := range assignments {
		for _, name := range a.New {
			doc, _ := designdoc.Lookup(name)
			want[name] = doc.Outline(d.headings)
		}
	}
	changed := map[string]string{}
	for name, content := range want {
		if old, ok := d.committed[name]; !ok || old != content {
			changed[path.Join(d.Out, name)] = content
		}
	}
	gone := slices.DeleteFunc(d.committed.Paths(), func(name string) bool { return want[name] != "" })
	d.commit = engine.Git(d.s, "documents", "", func(ctx context.Context, repo *git.Repo) (string, error) {
		return d.s.Pin(repo.WithFiles(ctx, d.commit, changed, d.inProject(gone)...))
	})
	d.committed = want
	return d.commit
}

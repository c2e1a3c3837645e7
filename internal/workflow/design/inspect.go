package design

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/text"
)

// read returns the documents that an assignment has changed or had to write.
func (d *design) read(s *engine.Scope, a assignment, start, commit string) (designdoc.Files, error) {
	files, changed, project := designdoc.Files{}, s.Changed(start, commit), s.Files(commit)
	var problems []error
	for _, name := range a.Writes {
		shown := path.Join(d.Out, name)
		if !slices.Contains(changed, shown) && !slices.Contains(a.New, name) {
			continue
		}
		content, err := designdoc.Read(project, shown, shown)
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%s is missing", shown)
		}
		if problems = append(problems, err); err == nil {
			files[name] = designdoc.WithoutHints(content)
		}
	}
	return files, errors.Join(problems...)
}

// inspect finds what sends a turn back at once.
func (d *design) inspect(s *engine.Scope, a assignment, start string, w written) error {
	files, err := d.read(s, a, start, w.commit)
	if err != nil {
		return err
	}
	set, err := designdoc.New(d.set.Files.With(files), d.Out)
	if err != nil {
		return err
	}
	changes := set.Since(d.set)
	var problems []string
	for _, name := range files.Paths() {
		problems = slices.Concat(problems, d.unfilled(name, files[name]), d.undone(name, files[name]))
	}
	problems = append(problems, d.lost(a.Role, set, changes)...)
	if r := w.requirements; r != nil {
		if len(set.Requirements()) == 0 {
			problems = append(problems, "no FR is defined: begin a row of the table with its ID")
		}
		if r.Profile == nil && d.project.Profile.SLATier == "" {
			problems = append(problems, "the result has no profile")
		}
	}
	for _, f := range w.findings {
		if doc, _ := designdoc.Lookup(f.document()); !d.project.Has(doc) {
			problems = append(problems, "with its profile the project has no "+f.File+": if it should, that is a finding on "+designdoc.Context)
		}
	}
	if len(problems) > 0 {
		err = errors.New("the documents are not finished:\n" + text.Bullets(problems))
	}
	return errors.Join(err, set.Disagreements(a.Role, w.Contract, changes.Added))
}

// unfilled spares a document that people began in a shape of their own.
func (d *design) unfilled(name, content string) (problems []string) {
	doc, _ := designdoc.Lookup(name)
	for _, section := range doc.Unfilled(content) {
		if d.lacks(name) || !slices.Contains(doc.Unfilled(d.set.Files[name]), section) {
			problems = append(problems, fmt.Sprintf("%s: the section %q is missing or empty", path.Join(d.Out, name), section.In(d.headings)))
		}
	}
	return problems
}

// lost finds IDs that are gone although others rely on them, and changes to
// decisions that a role may only add to.
func (d *design) lost(role string, set *designdoc.Set, changes designdoc.Changes) (problems []string) {
	for _, id := range changes.Added {
		if slices.Contains(d.dropped, id) {
			problems = append(problems, "the user has deleted "+id+": do not define it again, and take out what refers to it")
		}
	}
	for _, id := range changes.Removed {
		if d.original.Lookup(id) != nil || slices.ContainsFunc(set.FilesNaming(id), func(name string) bool { return designdoc.OwnerOf(name) != role }) {
			problems = append(problems, id+" is no longer defined. An ID stays for good: put it back, with (withdrawn) after its name if it no longer applies")
		}
	}
	for _, id := range slices.Concat(changes.Changed, changes.Removed) {
		if role == designdoc.ByArchDetail && d.before.Lookup(id) != nil {
			problems = append(problems, id+" is not yours to change: put it back, and add an ADR that supersedes it")
		}
	}
	return problems
}

package web

import (
	"html/template"
	"path"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/status"
)

// The tabs that show documents.

type planTab struct {
	app.PlanPapers
	// Objections holds the sections of the discussion.
	Objections []string
	Reviews    []row
	Problem    error
}

func (p *page) Plan() (t planTab) {
	t.PlanPapers, t.Problem = p.app.PlanPapers(p.Detail)
	for _, section := range strings.Split(t.Discussion, "\n## ")[1:] {
		t.Objections = append(t.Objections, "### "+section)
	}
	t.Reviews = p.reviewRows(slices.DeleteFunc(p.Reviews(), func(r status.Review) bool {
		return !r.OfPlan || !r.Latest && (len(r.Findings) == 0 || len(t.Objections) > 0)
	}))
	return t
}

// shelf is a list of files by folder, with those that are open.
type shelf struct {
	Folders []folder
	Open    []sheet
	Problem error
}

type folder struct {
	Name    string
	Entries []entry
}

type entry struct {
	Name, Link string
	Open       bool
}

type sheet struct {
	Name string
	HTML template.HTML
	Text string // of what is no Markdown
}

func byFolder(a, b string) int { return strings.Compare(path.Dir(a), path.Dir(b)) }

func (p *page) shelve(view string, names []string, open string) (s shelf) {
	names = slices.Clone(names)
	slices.SortStableFunc(names, byFolder)
	for i, name := range names {
		if dir := path.Dir(name); i == 0 || dir != path.Dir(names[i-1]) {
			s.Folders = append(s.Folders, folder{Name: dir})
		}
		f := &s.Folders[len(s.Folders)-1]
		f.Entries = append(f.Entries, entry{path.Base(name), p.FileLink(view, name), name == open})
	}
	return s
}

func sheetOf(name, content string, doc *document) sheet {
	if path.Ext(name) == ".md" {
		return sheet{Name: name, HTML: markdown(content, doc)}
	}
	return sheet{Name: name, Text: content}
}

// Files returns the run folder's files.
func (p *page) Files() shelf {
	open := p.At.File
	if len(p.Reports) > 0 && !slices.Contains(p.Reports, open) {
		open = slices.MinFunc(p.Reports, byFolder)
	}
	s := p.shelve("files", p.Reports, open)
	if len(p.Reports) > 0 {
		var content string
		content, s.Problem = p.app.ReportFile(p.ID, open)
		s.Open = []sheet{sheetOf(open, content, nil)}
	}
	return s
}

type design struct {
	app.DesignPapers
	shelf
	// Overview says that the gate and the matrix are shown.
	Overview bool

	page *page
}

func (p *page) Design() *design {
	papers, err := p.app.DesignPapers(p.ID)
	if err != nil {
		return &design{shelf: shelf{Problem: err}}
	}
	names := slices.DeleteFunc(papers.Set.Files.Paths(), func(name string) bool {
		return name != designdoc.BlackboardFile && !papers.Set.Includes(name)
	})
	d := &design{DesignPapers: papers, shelf: p.shelve("design", names, p.At.File), Overview: !slices.Contains(names, p.At.File), page: p}
	targets := map[string][]int{}
	for _, def := range d.Set.All() {
		targets[def.File] = append(targets[def.File], def.Line)
	}
	if d.Gate != nil {
		for _, f := range d.Gate.Findings {
			if f.Line > 0 {
				targets[f.File] = append(targets[f.File], f.Line)
			}
		}
	}
	for _, name := range names {
		if p.Static || name == p.At.File {
			slices.Sort(targets[name])
			d.Open = append(d.Open, sheetOf(name, d.Set.Files[name], &document{d, name, slices.Compact(targets[name])}))
		}
	}
	return d
}

// reference is an ID or a document's path. It has no Link if the set lacks it.
type reference struct{ Name, Title, Link string }

func (d *design) Refer(name string) reference {
	if def := d.Set.Lookup(name); def != nil {
		return reference{name, def.Title, d.page.lineLink(def.File, def.Line)}
	}
	if _, there := d.Set.Files[name]; there {
		return reference{path.Base(name), name, d.page.lineLink(name, 0)}
	}
	return reference{Name: name}
}

// Where returns the place of a finding.
func (d *design) Where(f designdoc.Finding) reference {
	r := reference{Name: f.Place()}
	if _, there := d.Set.Files[f.File]; there {
		r.Link = d.page.lineLink(f.File, f.Line)
	}
	return r
}

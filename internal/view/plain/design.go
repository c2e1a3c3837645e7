package plain

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/text"
)

var severityStyles = map[designdoc.Severity]style{designdoc.P0: red, designdoc.P1: red, designdoc.P2: yellow}

// Findings prints what is wrong with the documents in dir, and the verdict.
func (p Printer) Findings(dir string, r designdoc.Report) {
	for _, f := range r.Findings {
		p.line(plain("%s: ", text.Line(path.Join(dir, f.Place()), 0)), span{severityStyles[f.Severity], string(f.Severity)}, plain(" %s", f.Text), span{faint, " (" + string(f.Rule) + ")"})
	}
	p.verdict(r)
}

func (p Printer) verdict(r designdoc.Report) {
	if r.Gate == designdoc.Pass {
		p.line(span{green, r.Summary()})
	} else {
		p.line(span{red, r.Summary()})
	}
}

// Annotations is Findings as GitHub Actions' workflow commands.
func (p Printer) Annotations(dir string, r designdoc.Report) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := func(s string) string { return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(data.Replace(s)) }
	for _, f := range r.Findings {
		level := "error"
		if f.Severity == designdoc.P2 {
			level = "warning"
		}
		p.Line("::%s file=%s,line=%d,title=%s %s::%s", level, property(path.Join(dir, f.File)), max(f.Line, 1), f.Severity, f.Rule, data.Replace(f.Text))
	}
	p.verdict(r)
}

// Matrix prints each requirement against its design and its tests.
func (p Printer) Matrix(traces []designdoc.Trace) {
	names := func(all []string) span { return plain("%s", cmp.Or(strings.Join(all, ", "), "-")) }
	rows := [][]span{{{faint, "REQUIREMENT"}, {faint, "NAME"}, {faint, "SCREENS"}, {faint, "APIS"}, {faint, "ENTITIES"}, {faint, "TESTS"}}}
	for _, t := range traces {
		tests := names(t.Tests)
		if len(t.Tests) == 0 {
			tests = span{red, "none"}
		}
		rows = append(rows, []span{plain("%s", t.ID), plain("%s", text.Line(t.Title, 32)), names(t.Screens), names(t.APIs), names(t.Entities), tests})
	}
	p.table("", rows)
}

// Impact prints what a change to an ID reaches in the documents in dir.
func (p Printer) Impact(dir string, im designdoc.Impact) {
	p.Heading("A change to " + im.ID + " reaches")
	var rows [][]span
	for _, r := range im.Reaches {
		rows = append(rows, []span{plain("%s", r.ID), plain("%s", text.Line(r.Title, 50)), {faint, "through " + r.Via}})
	}
	if len(rows) == 0 {
		rows = [][]span{{plain("no other ID")}}
	}
	p.table("  ", rows)
	if len(im.Tests) > 0 {
		p.Heading("Tests")
		p.Line("  %s", strings.Join(im.Tests, ", "))
	}
	p.Heading("Documents")
	rows = nil
	for _, place := range im.Places {
		rows = append(rows, []span{plain("%s", fmt.Sprint(path.Join(dir, place.File), ":", place.Line)), {faint, place.ID}})
	}
	p.table("  ", rows)
}

package team

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/remote"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// source is one comment, or one `tewake feedback`.
type source struct {
	Name string // such as C1
	remote.Heard
	FromUser bool
}

// take returns the news as sources, and notes that each has been heard.
func (t *team) take(news engine.News) (sources []source) {
	add := func(from source) {
		from.Name = fmt.Sprintf("C%d", len(sources)+1)
		sources = append(sources, from)
	}
	for _, m := range news.Feedback {
		from := source{FromUser: true}
		from.Author, from.Body = "the user", m.Text
		add(from)
	}
	for _, c := range news.Comments {
		t.Heard = append(t.Heard, c.ID)
		add(source{Heard: c})
	}
	return sources
}

type kind string

// The kinds of point, in the order in which they are handled.
const (
	changePlan   kind = "plan"
	changeCode   kind = "code"
	aboutRelease kind = "ci"
	question     kind = "question"
	nothing      kind = "none"
)

// sorting is triage's result.
type sorting struct {
	role.Account
	Points []sortedPoint `json:"points,omitempty" jsonschema:"Every point of every comment, each once."`
}

type sortedPoint struct {
	Source string `json:"source,omitempty" jsonschema:"The comment that makes it, such as C1."`
	Kind   kind   `json:"kind" jsonschema:"plan, code, ci, question or none."`
	Text   string `json:"text,omitempty" jsonschema:"The point, in its author's words as far as you can."`
}

// point is one thing that a source asks.
type point struct {
	ID         string // such as P1
	Kind       kind
	Text       string
	Source     source
	Assessment string // the reviewer's
}

func ofKind(points []point, k kind) []point {
	return slices.DeleteFunc(slices.Clone(points), func(p point) bool { return p.Kind != k })
}

// sort has the sources split into points. Without triage each is one point about
// the code, which the reviewer will weigh.
func (t *team) sort(s *engine.Scope, sources []source) (points []point) {
	s.Report(t.Desks[triage.Name].Folder+"/comments.md", prompts.Render("sources", sources))
	for _, from := range sources {
		s.Say(journal.Info, "from %s: %s", from.Author, text.Line(from.Body, 200))
	}
	t.Desks[triage.Name].Conversations = nil // each batch stands alone
	sorted := steps.Seat(t.Desks[triage.Name], triage).Turn(s, engine.Input[sorting]{
		Prompt: t.heading(triage.Name) + prompts.Render("triage", len(sources)),
		Files:  append(t.plan.Files(), engine.File{Name: "comments.md", Text: prompts.Render("sources", sources)}),
		Commit: s.Head(), Accept: func(r sorting) error { return r.covers(sources) },
	}).Result
	t.confer(s)
	for _, from := range sources {
		own := sorted.of(from, len(sources) == 1)
		if len(own) == 0 {
			own = []sortedPoint{{Kind: changeCode}}
		}
		for _, p := range own {
			points = append(points, point{ID: fmt.Sprintf("P%d", len(points)+1), Kind: p.Kind, Text: cmp.Or(p.Text, from.Body), Source: from})
		}
	}
	return points
}

func (r sorting) of(from source, alone bool) []sortedPoint {
	return slices.DeleteFunc(slices.Clone(r.Points), func(p sortedPoint) bool { return !alone && !strings.EqualFold(p.Source, from.Name) })
}

func (r sorting) covers(sources []source) error {
	placed := 0
	for _, from := range sources {
		own := r.of(from, len(sources) == 1)
		if placed += len(own); len(own) == 0 && len(r.Points) > 0 {
			return fmt.Errorf("no point has the source %s: give one of the kind none if it asks for nothing", from.Name)
		}
	}
	if placed < len(r.Points) {
		return fmt.Errorf("each point's source must be one of C1 to C%d", len(sources))
	}
	for _, p := range r.Points {
		if !slices.Contains([]kind{changePlan, changeCode, aboutRelease, question, nothing}, p.Kind) {
			return fmt.Errorf("%q is no kind: give plan, code, ci, question or none", p.Kind)
		}
	}
	return nil
}

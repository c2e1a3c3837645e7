package designdoc

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/text"
)

// Contract is what a role's result says of its documents: the facts that later
// roles rely on, and that code cannot read from Markdown. IDs, titles and links it can.
type Contract struct {
	Decisions []Decision
	Entities  []EntityShape
	Resources []Resource
	Screens   []ScreenShape
	Measures  []Measure
	Glossary  []Term
}

// Decision is a choice that other documents must follow.
type Decision struct {
	Key   string `json:"key" jsonschema:"What it settles, such as backend, database, auth or api_style."`
	Value string `json:"value" jsonschema:"The choice, in a few words that your documents have too."`
	ADR   string `json:"adr,omitempty"`
}

// EntityShape is an entity's signature.
type EntityShape struct {
	ID         string   `json:"id"`
	Attributes []string `json:"attributes" jsonschema:"Their names, as your document has them."`
}

// Resource is an API's signature.
type Resource struct {
	ID     string `json:"id"`
	Method string `json:"method,omitempty"`
	Path   string `json:"path" jsonschema:"Or the name of the call, as your document has it."`
}

// ScreenShape is a screen's signature.
type ScreenShape struct {
	ID  string `json:"id"`
	URL string `json:"url" jsonschema:"Or its route, as your document has it."`
}

// Measure is how an NFR is told to be met.
type Measure struct {
	ID        string `json:"id"`
	Threshold string `json:"threshold" jsonschema:"With its number and unit, exactly as your document has it."`
}

// Term is a word of the project's.
type Term struct {
	Term    string `json:"term"`
	Meaning string `json:"meaning"`
}

// claim is words that the text of an ID must have.
type claim struct {
	id    string
	words []string
}

func (c Contract) claims() (claims []claim) {
	for _, e := range c.Entities {
		claims = append(claims, claim{normalID(e.ID), e.Attributes})
	}
	for _, r := range c.Resources {
		claims = append(claims, claim{normalID(r.ID), []string{r.Method, r.Path}})
	}
	for _, s := range c.Screens {
		claims = append(claims, claim{normalID(s.ID), []string{s.URL}})
	}
	for _, m := range c.Measures {
		claims = append(claims, claim{normalID(m.ID), []string{m.Threshold}})
	}
	return claims
}

func normalID(id string) string { return plain(fold(id)) }

// squeeze makes two wordings comparable.
func squeeze(s string) string {
	return strings.Join(strings.Fields(strings.NewReplacer("*", "", "`", "", `\`, "").Replace(strings.ToLower(fold(s)))), "")
}

func (d *Definition) has(words string) bool {
	return strings.Contains(squeeze(d.Text()), squeeze(words))
}

// Disagreements finds where owner's contract and the set differ. Each ID of
// fresh that is owner's, and of a kind with a signature, must be in the contract.
func (s *Set) Disagreements(owner string, c Contract, fresh []string) error {
	var problems []string
	claimed := map[string]bool{}
	for _, cl := range c.claims() {
		d := s.definitions[cl.id]
		if claimed[cl.id] = true; d == nil || OwnerOf(d.File) != owner {
			problems = append(problems, fmt.Sprintf("your result has %s, which your documents do not define", cl.id))
		} else if absent := slices.DeleteFunc(slices.Clone(cl.words), d.has); len(absent) > 0 {
			problems = append(problems, fmt.Sprintf("your result gives %s %q, which %s does not say under that ID", cl.id, absent, d.File))
		}
	}
	unclaimed := slices.DeleteFunc(slices.Clone(fresh), func(id string) bool {
		d := s.definitions[id]
		return claimed[id] || d.Withdrawn || OwnerOf(d.File) != owner || !slices.Contains([]Kind{Entity, API, Screen, NFR}, KindOf(id))
	})
	if len(unclaimed) > 0 {
		problems = append(problems, "your documents define these, and your result leaves them out: "+strings.Join(unclaimed, ", "))
	}
	var own strings.Builder
	for _, p := range s.pages {
		if len(c.Decisions) > 0 && (OwnerOf(p.path) == owner || p.path == Decisions) {
			own.WriteString(squeeze(s.Files[p.path]))
		}
	}
	for _, d := range c.Decisions {
		if !strings.Contains(own.String(), squeeze(d.Value)) {
			problems = append(problems, fmt.Sprintf("your result decides %s: %q, and your documents do not have those words", d.Key, d.Value))
		}
		if d.ADR != "" && s.definitions[normalID(d.ADR)] == nil {
			problems = append(problems, fmt.Sprintf("your result names %s, which %s does not define", d.ADR, Decisions))
		}
	}
	if len(problems) == 0 {
		return nil
	}
	return errors.New("your result and your documents disagree:\n" + text.Bullets(problems))
}

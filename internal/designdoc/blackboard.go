package designdoc

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/text"
)

// schemaVersion is that of the blackboard's file, which is a stored format.
const schemaVersion = 1

// Blackboard is project-context.yaml.
type Blackboard struct {
	Project    Project `json:"project"`
	Blackboard struct {
		Decisions Settled `json:"decisions"`
	} `json:"blackboard"`
	Registry     Registry     `json:"id_registry"`
	Traceability traceability `json:"traceability"`
	Glossary     []Term       `json:"glossary"`
	Metadata     struct {
		SchemaVersion int `json:"schema_version"`
	} `json:"metadata"`
}

// Settled is what the roles' contracts have settled.
type Settled struct {
	Architecture []Ruling      `json:"architecture"`
	Entities     []EntityShape `json:"entities"`
	Resources    []Resource    `json:"api_resources"`
	Screens      []ScreenShape `json:"screens"`
	Measures     []Measure     `json:"nfr_measurability"`
}

// Ruling is a decision that stands, and whose it is.
type Ruling struct {
	Decision `json:",inline"`
	By       string `json:"by"`
}

// Overturns reports whether r decides otherwise what old had decided.
func (r Ruling) Overturns(old Ruling) bool {
	return r.Key == old.Key && squeeze(r.Value) != squeeze(old.Value)
}

// Registry is every ID that is defined.
type Registry struct {
	FR  []string `json:"fr"`
	NFR []string `json:"nfr"`
	SC  []string `json:"sc"`
	API []string `json:"api"`
	ADR []string `json:"adr"`
	ENT []string `json:"ent"`
}

type traceability struct {
	FRToSC   map[string][]string `json:"fr_to_sc"`
	FRToAPI  map[string][]string `json:"fr_to_api"`
	FRToENT  map[string][]string `json:"fr_to_ent"`
	APIToENT map[string][]string `json:"api_to_ent"`
	APIToSC  map[string][]string `json:"api_to_sc"`
}

// parseBlackboard reads only what Aggregate does not derive again.
func parseBlackboard(name, content string) (b Blackboard, err error) {
	const remedy = "Mend it, or delete it: the documents are enough to check, and `tewake design` writes it again."
	var kept strings.Builder
	derived := false
	for line := range strings.Lines(content) {
		if line[0] != ' ' && line[0] != '\n' && line[0] != '#' {
			derived = strings.HasPrefix(line, "id_registry:") || strings.HasPrefix(line, "traceability:")
		}
		if derived { // most of the file, and slow to parse
			line = "\n"
		}
		kept.WriteString(line)
	}
	if err := yaml.Unmarshal([]byte(kept.String()), &b); err != nil {
		return Blackboard{}, fault.New("%s: %s", name, text.FirstLine(yaml.FormatError(err, false, false))).Remedy(remedy)
	}
	if b.Metadata.SchemaVersion > schemaVersion {
		return Blackboard{}, fault.New("%s has schema_version %d, and this tewake knows %d", name, b.Metadata.SchemaVersion, schemaVersion).Remedy("Upgrade tewake.")
	}
	if err := b.Project.Summary().Validate(); err != nil {
		return Blackboard{}, fault.New("%s: %v", name, err).Remedy(remedy)
	}
	return b, nil
}

// YAML returns the blackboard's file.
func (b Blackboard) YAML() string {
	data, err := yaml.MarshalWithOptions(b, yaml.IndentSequence(true))
	if err != nil {
		panic(err) // it holds only strings, lists and maps of them
	}
	return "# Written by tewake from the documents beside it. It reads your edits to project, blackboard and glossary.\n" + string(data)
}

// Contribution is one role's contract.
type Contribution struct {
	By string
	Contract
}

// precedence is the order in which roles' words count, upstream first.
var precedence = []string{ByRequirements, ByArchSkeleton, ByDatabase, ByInventory, ByAPI, ByArchDetail}

// Aggregate returns the blackboard of the set, for project, with contributions
// laid over what it had. Their order does not matter. overruled says which
// decisions lost to the user's or an upstream role's.
func (s *Set) Aggregate(project Project, contributions []Contribution) (b Blackboard, overruled []string) {
	contributions = slices.SortedStableFunc(slices.Values(contributions), func(a, b Contribution) int {
		return slices.Index(precedence, a.By) - slices.Index(precedence, b.By)
	})
	old := s.Board.Blackboard.Decisions
	all := Contract{Entities: old.Entities, Resources: old.Resources, Screens: old.Screens, Measures: old.Measures}
	var glossary []Term
	for _, c := range contributions {
		all.Entities, all.Resources = slices.Concat(all.Entities, c.Entities), slices.Concat(all.Resources, c.Resources)
		all.Screens, all.Measures = slices.Concat(all.Screens, c.Screens), slices.Concat(all.Measures, c.Measures)
		if c.By == ByRequirements {
			glossary = c.Glossary
		}
	}
	glossary = slices.Concat(glossary, s.Board.Glossary)
	for _, c := range contributions {
		glossary = append(glossary, c.Glossary...)
	}

	b.Project, b.Glossary, b.Metadata.SchemaVersion = project, firstOfEach(glossary), schemaVersion
	settled := &b.Blackboard.Decisions
	settled.Architecture, overruled = adjudicate(project.Constraints.Stack, old.Architecture, contributions)
	settled.Entities = latest(s, all.Entities, func(e *EntityShape) (*string, []*string) {
		e.Attributes = slices.Clone(e.Attributes)
		if d := s.definitions[normalID(e.ID)]; d != nil {
			e.Attributes = slices.DeleteFunc(e.Attributes, func(name string) bool { return !d.has(name) })
		}
		return &e.ID, nil
	})
	settled.Resources = latest(s, all.Resources, func(r *Resource) (*string, []*string) {
		r.Method = strings.ToUpper(r.Method)
		return &r.ID, []*string{&r.Method, &r.Path}
	})
	settled.Screens = latest(s, all.Screens, func(sc *ScreenShape) (*string, []*string) { return &sc.ID, []*string{&sc.URL} })
	settled.Measures = latest(s, all.Measures, func(m *Measure) (*string, []*string) { return &m.ID, []*string{&m.Threshold} })

	fr := s.functional()
	b.Registry = Registry{s.ids(fr), s.ids(NFR), s.ids(Screen), s.ids(API), s.ids(ADR), s.ids(Entity)}
	b.Traceability = traceability{s.table(fr, Screen), s.table(fr, API), s.table(fr, Entity), s.table(API, Entity), s.table(API, Screen)}
	return b, overruled
}

// latest returns the last item for each ID, in order, less what the documents no longer say.
func latest[T any](s *Set, items []T, fields func(*T) (id *string, words []*string)) (kept []T) {
	byID := map[string]T{}
	for _, item := range items {
		id, words := fields(&item)
		*id = normalID(*id)
		d := s.definitions[*id]
		if d == nil || d.Withdrawn {
			continue
		}
		for _, w := range words {
			if *w = text.Line(*w, 0); !d.has(*w) {
				*w = ""
			}
		}
		byID[*id] = item
	}
	for _, id := range slices.SortedFunc(maps.Keys(byID), compareIDs) {
		kept = append(kept, byID[id])
	}
	return kept
}

func adjudicate(stack Stack, old []Ruling, contributions []Contribution) (rulings []Ruling, overruled []string) {
	standing := map[string]Ruling{}
	for _, r := range old {
		standing[r.Key] = r
	}
	for _, c := range contributions {
		for _, d := range c.Decisions {
			d = Decision{strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(fold(d.Key), "-", " "))), "_"), text.Line(d.Value, 0), normalID(d.ADR)}
			winner, taken := standing[d.Key]
			taken = taken && slices.Index(precedence, winner.By) < slices.Index(precedence, c.By)
			if i := slices.IndexFunc(stack.Named(), func(c Choice) bool { return c.Layer == d.Key && !c.usedIn(d.Value) }); i >= 0 {
				winner, taken = Ruling{Decision{Value: stack.Named()[i].Name}, "user"}, true
			}
			if !taken {
				standing[d.Key] = Ruling{d, c.By}
			} else if squeeze(winner.Value) != squeeze(d.Value) {
				overruled = append(overruled, fmt.Sprintf("%s: the %s chose %q, and the %s's %q stands", d.Key, c.By, d.Value, winner.By, winner.Value))
			}
		}
	}
	return slices.SortedFunc(maps.Values(standing), func(a, b Ruling) int { return cmp.Compare(a.Key, b.Key) }), overruled
}

func firstOfEach(terms []Term) (kept []Term) {
	for _, t := range terms {
		kept = append(kept, Term{text.Line(t.Term, 0), text.Line(t.Meaning, 0)})
	}
	slices.SortStableFunc(kept, func(a, b Term) int { return cmp.Compare(squeeze(a.Term), squeeze(b.Term)) })
	return slices.CompactFunc(kept, func(a, b Term) bool { return squeeze(a.Term) == squeeze(b.Term) })
}

func (s *Set) ids(kind Kind) (ids []string) {
	for _, d := range s.All(kind) {
		ids = append(ids, d.ID)
	}
	return ids
}

func (s *Set) table(from, to Kind) map[string][]string {
	table := map[string][]string{}
	for _, d := range s.Live(from) {
		if linked := s.Linked(d.ID, to); len(linked) > 0 {
			table[d.ID] = linked
		}
	}
	return table
}

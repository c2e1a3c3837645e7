package design

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/role"
)

// What each role hands in besides its documents.

type plainResult struct{ role.Account }

func (plainResult) written() written { return written{} }

type terms struct {
	Glossary []designdoc.Term `json:"glossary,omitempty" jsonschema:"The project's own words that you introduce."`
}

type requirementsResult struct {
	role.Account
	Name     string              `json:"name,omitempty" jsonschema:"The product's."`
	Profile  *designdoc.Profile  `json:"profile,omitempty" jsonschema:"Required, unless project-context.yaml has it and it still holds."`
	Stack    designdoc.Stack     `json:"stack,omitzero" jsonschema:"Only what the brief or the existing code names. Never a choice of yours."`
	Brief    string              `json:"brief,omitempty" jsonschema:"For the architect and the data and screen designers: users, journeys, rules and constraints, densely, in at most 1,500 words. They get the list of requirements beside it."`
	Measures []designdoc.Measure `json:"nfr_measurability,omitempty" jsonschema:"One for each NFR that you add or change."`
	Affects  []string            `json:"affects,omitempty" jsonschema:"Where there is code or a design already: the file names of the documents that your changes call for, such as data_structure.md."`
	terms
}

func (r requirementsResult) written() written {
	return written{Contract: designdoc.Contract{Measures: r.Measures, Glossary: r.Glossary}, requirements: &r}
}

// Validate implements role.Result.
func (r requirementsResult) Validate() error {
	for _, name := range r.Affects {
		if designdoc.Find(name) == "" {
			return fmt.Errorf("affects: a design has no document %q", name)
		}
	}
	if r.Profile == nil {
		return nil
	} else if r.Profile.Type == "" || r.Profile.SLATier == "" {
		return fmt.Errorf("the profile needs a type and an sla_tier")
	}
	return r.Profile.Validate()
}

type architectureResult struct {
	role.Account
	Decisions []designdoc.Decision `json:"decisions,omitempty" jsonschema:"Each choice that other documents must follow, and that you make or change."`
	terms
}

func (r architectureResult) written() written {
	return written{Contract: designdoc.Contract{Decisions: r.Decisions, Glossary: r.Glossary}}
}

type databaseResult struct {
	architectureResult
	Entities []designdoc.EntityShape `json:"entities,omitempty" jsonschema:"One for each entity that you add or change."`
}

func (r databaseResult) written() written {
	w := r.architectureResult.written()
	w.Entities = r.Entities
	return w
}

type apiResult struct {
	architectureResult
	Resources []designdoc.Resource `json:"api_resources,omitempty" jsonschema:"One for each API that you add or change."`
}

func (r apiResult) written() written {
	w := r.architectureResult.written()
	w.Resources = r.Resources
	return w
}

type inventoryResult struct {
	role.Account
	Screens []designdoc.ScreenShape `json:"screens,omitempty" jsonschema:"One for each screen that you add or change."`
}

func (r inventoryResult) written() written {
	return written{Contract: designdoc.Contract{Screens: r.Screens}}
}

type reviewResult struct {
	role.Account
	Findings []reviewFinding `json:"findings,omitempty" jsonschema:"Only what checker.md does not have."`
}

type reviewFinding struct {
	Severity designdoc.Severity `json:"severity" jsonschema:"P0, P1 or P2."`
	File     string             `json:"file" jsonschema:"The document that must change."`
	Line     int                `json:"line,omitempty"`
	ID       string             `json:"id,omitempty" jsonschema:"The ID that it is about, such as FR-001."`
	Text     string             `json:"text" jsonschema:"What is wrong, what it contradicts, and the smallest remedy."`
}

// document returns the path of the finding's file within the set, however it was given.
func (f reviewFinding) document() string {
	for name := path.Clean(f.File); name != ""; _, name, _ = strings.Cut(name, "/") {
		if designdoc.OwnerOf(name) != "" {
			return name
		}
	}
	if ids := designdoc.IDs(path.Base(f.File)); len(ids) == 1 && designdoc.KindOf(ids[0]) == designdoc.Screen {
		return designdoc.DetailOf(ids[0])
	}
	return designdoc.Find(f.File)
}

func (r reviewResult) written() written { return written{findings: r.Findings} }

// Validate implements role.Result.
func (r reviewResult) Validate() error {
	for _, f := range r.Findings {
		if !slices.Contains([]designdoc.Severity{designdoc.P0, designdoc.P1, designdoc.P2}, f.Severity) {
			return fmt.Errorf("%q is no severity: give P0, P1 or P2", f.Severity)
		}
		owner := designdoc.OwnerOf(f.document())
		if owner == "" || owner == designdoc.ByDesignReviewer || owner == designdoc.ByResearch || owner == designdoc.ByGapAnalysis {
			return fmt.Errorf("%q is not a document of the design: name the one that must change", f.File)
		}
	}
	return nil
}

package designdoc

import (
	"path"
	"slices"
	"strings"
)

// The roles that own documents.
const (
	ByResearch       = "research"
	ByGapAnalysis    = "gap-analysis"
	ByRequirements   = "requirements"
	ByArchSkeleton   = "arch-skeleton"
	ByDatabase       = "database"
	ByInventory      = "design-inventory"
	ByAPI            = "api"
	ByArchDetail     = "arch-detail"
	ByDesignDetail   = "design-detail"
	ByStandards      = "impl-standards"
	ByTest           = "impl-test"
	ByOps            = "impl-ops"
	ByDesignReviewer = "design-reviewer"
)

// The documents that code has a rule about.
const (
	BlackboardFile = "project-context.yaml"

	UserStories      = requirementsFolder + "user-stories.md"
	Context          = requirementsFolder + "context_unified.md"
	Architecture     = "03_architecture/architecture.md"
	Decisions        = "03_architecture/adr.md"
	DataStructure    = "04_data_structure/data_structure.md"
	APIDesign        = "05_api_design/api_design.md"
	ScreenList       = "06_screen_design/screen_list.md"
	TestStrategy     = "07_implementation/test_strategy.md"
	TestPlan         = "07_implementation/test_plan.md"
	NFRTestPlan      = "07_implementation/nonfunctional_test_plan.md"
	Traceability     = "07_implementation/traceability_matrix.md"
	Operations       = "07_implementation/operations.md"
	Observability    = "07_implementation/observability_design.md"
	ConsistencyCheck = "08_review/consistency_check.md"

	requirementsFolder = "requirements/"
	detailPrefix       = "06_screen_design/details/screen_detail_"
)

// Document is one file of a set.
type Document struct {
	Path, Owner string
	Title       Words
	Sections    []Section
	// When, if set, says which projects have it.
	When func(Profile) bool
}

// Words is a heading in both languages.
type Words struct{ En, Ja string }

// In returns the words in a language: ja, or else English.
func (w Words) In(language string) string {
	if language == "ja" {
		return w.Ja
	}
	return w.En
}

// Section is a part that a document must have.
type Section struct {
	Words
	Hint string // what belongs in it, for its author
}

// DetailOf returns the path of a screen's own document.
func DetailOf(screen string) string { return detailPrefix + screen + ".md" }

func screenOf(name string) string {
	if id, ok := strings.CutPrefix(name, detailPrefix); ok {
		if ids := findIDs(id); len(ids) > 0 && ids[0].start == 0 && KindOf(id) == Screen {
			return ids[0].id
		}
	}
	return ""
}

// Lookup returns the document at a path, if a set has a place for one there.
func Lookup(name string) (Document, bool) {
	if screen := screenOf(name); screen != "" {
		d := screenDetail
		d.Path, d.Title = name, Words{screen, screen}
		return d, true
	}
	if i := slices.IndexFunc(catalog, func(d Document) bool { return d.Path == name }); i >= 0 {
		return catalog[i], true
	}
	return Document{}, false
}

// OwnerOf returns the role that may change a file, or "".
func OwnerOf(name string) string {
	if strings.HasPrefix(name, requirementsFolder) {
		return ByRequirements
	}
	d, _ := Lookup(name)
	return d.Owner
}

// OwnedBy returns a role's documents in any project, screens' own aside.
func OwnedBy(owner string) []Document {
	return slices.DeleteFunc(slices.Clone(catalog), func(d Document) bool { return d.Owner != owner })
}

// Find returns the path of the document with that path or file name, or "".
func Find(name string) string {
	for _, d := range catalog {
		if path.Base(d.Path) == strings.TrimSuffix(path.Base(name), ".md")+".md" {
			return d.Path
		}
	}
	return ""
}

// commentary reports whether a document is about the design and no part of it.
// Such a one may well name an ID that does not exist.
func commentary(name string) bool {
	return strings.HasPrefix(name, "00_analysis/") || strings.HasPrefix(name, "08_review/")
}

// Commentary reports whether d is about the design and no part of it.
func (d Document) Commentary() bool { return commentary(d.Path) }

// IsDetail reports whether a path is that of a screen's own document.
func IsDetail(name string) bool { return screenOf(name) != "" }

func aboutScreens(name string) bool { return strings.HasPrefix(name, "06_screen_design/") }

package designdoc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Project is what the user has approved about the project as a whole.
type Project struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Mode        Mode   `json:"mode"`
	Constraints struct {
		Stack Stack `json:"approved_tech_stack"`
	} `json:"constraints"`
	Profile Traits `json:"profile"`
	// Scope, if set, holds the only documents that the set must have.
	Scope []string `json:"scope,omitempty"`
}

// Mode says whether a design starts from nothing.
type Mode string

// The modes.
const (
	Greenfield Mode = "greenfield"
	Brownfield Mode = "brownfield"
)

// WebApp is the type of a project that has screens and no blackboard.
const WebApp = "webapp"

// Profile decides which documents a project has.
type Profile struct {
	Type string `json:"type" jsonschema:"webapp, mobile, api, batch or fullstack. api and batch have no screens."`
	Traits
}

// Traits is a profile apart from its type.
type Traits struct {
	Scale        string   `json:"scale" jsonschema:"small, medium or large."`
	SLATier      string   `json:"sla_tier" jsonschema:"basic, standard or premium. Above basic, the project gets a recovery plan."`
	HasMigration bool     `json:"has_migration,omitempty" jsonschema:"Whether data or users move over from an existing system."`
	Compliance   []string `json:"compliance,omitempty" jsonschema:"The laws and standards that bind it."`
}

func (p Profile) String() string {
	return fmt.Sprintf("type %s; scale %s; sla_tier %s; has_migration %t; compliance %s",
		p.Type, p.Scale, p.SLATier, p.HasMigration, cmp.Or(strings.Join(p.Compliance, ", "), "none"))
}

// HasScreens reports whether people use the project through screens.
func (p Profile) HasScreens() bool { return p.Type != "" && p.Type != "api" && p.Type != "batch" }

func (p Profile) needsRecovery() bool { return p.SLATier != "" && p.SLATier != "basic" }
func (p Profile) migrates() bool      { return p.HasMigration }

// Validate finds a value that is not one of its field's. An empty one is unknown.
func (p Profile) Validate() error {
	for _, field := range [][]string{
		{"type", p.Type, WebApp, "mobile", "api", "batch", "fullstack"},
		{"sla_tier", p.SLATier, "basic", "standard", "premium"},
	} {
		if name, value, allowed := field[0], field[1], field[2:]; value != "" && !slices.Contains(allowed, value) {
			return fmt.Errorf("%s is %q, and must be one of %s", name, value, strings.Join(allowed, ", "))
		}
	}
	return nil
}

// Summary returns the project's profile.
func (p Project) Summary() Profile { return Profile{p.Type, p.Profile} }

// HasScreens reports whether people use the project through screens.
func (p Project) HasScreens() bool { return p.Summary().HasScreens() }

// Has reports whether a project with this profile has such a document.
func (p Project) Has(d Document) bool { return d.When == nil || d.When(p.Summary()) }

func (p Project) covers(name string) bool { return len(p.Scope) == 0 || slices.Contains(p.Scope, name) }

// Package role defines a job for an agent: its instructions, model tier,
// tools and result type.
package role

// Tier is how strong a model a role needs. Each agent maps it to a model.
type Tier string

// The tiers, strongest first.
const (
	Deep     Tier = "deep"
	Standard Tier = "standard"
	Fast     Tier = "fast"
)

// Access is what a role may do in its workspace.
type Access string

// The kinds of access. An adapter offers only the tools that one needs.
const (
	// Read finds and reads files.
	Read Access = "read"
	// Inspect also runs commands that change nothing, such as git log.
	Inspect Access = "inspect"
	// Write also edits files and runs any command, such as the tests.
	Write Access = "write"
)

// Ability is something beyond its access that a role may use, where its agent has it.
type Ability string

// The abilities.
const (
	Delegate  Ability = "subagents" // the agent's own exploring subagents
	SearchWeb Ability = "web"
)

// Spec is a role apart from its result type.
type Spec struct {
	Name   string
	Tier   Tier
	Access Access
	// Essential marks a role without which there is no code. It cannot be
	// skipped in the configuration.
	Essential bool
	Abilities []Ability
	// Prose marks a role that writes only documents, so its workspace needs no set-up.
	Prose bool
	// Talks gives its results a place for messages to other members.
	Talks bool
	// Owns says, for people, what a role with write access may change.
	Owns string
	// Instructions are the same for every turn, so that providers can cache them.
	Instructions string
	// Report names the role's report in the run folder. An N before the
	// extension is replaced by the report's number.
	Report string
}

// Role is a job whose turns end in an R.
type Role[R Result] struct{ Spec }

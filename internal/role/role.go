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

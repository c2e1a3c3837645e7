package role

// Result is what a turn ends in. Its JSON is the agent protocol, and is stored.
// Embedding Account makes a struct a Result.
type Result interface {
	// Common returns the fields that every result has.
	Common() Account
	// Validate finds what is wrong in meaning though it fits the schema. The
	// error's text goes back to the model.
	Validate() error
}

// Account is the part that every result has.
type Account struct {
	Summary   string     `json:"summary" jsonschema:"What you did or found, in one or two plain sentences. The user reads this in the progress log."`
	Report    string     `json:"report,omitempty" jsonschema:"The details, in Markdown. Later roles and the user read it."`
	Questions []Question `json:"questions,omitempty" jsonschema:"Only what the user alone can decide. Your work waits for the answers, and you are then asked again."`
	Messages  []Message  `json:"messages,omitempty" jsonschema:"Short notes for other members, which reach them with their next request. They start no work."`
}

// Message is a note from one member of a standing team to another.
type Message struct {
	To   string `json:"to" jsonschema:"A member's role, or lead."`
	Text string `json:"text"`
}

// Question is what a role needs to know from the user.
type Question struct {
	Text       string   `json:"text"`
	Background string   `json:"background,omitempty" jsonschema:"Why it matters, for someone who has not read the code."`
	Options    []string `json:"options,omitempty" jsonschema:"Short answers to choose from, the one that you recommend first."`
}

// Common implements Result.
func (a Account) Common() Account { return a }

// Validate implements Result.
func (Account) Validate() error { return nil }

// Edit is the result of a role that may declare files outside its scope.
type Edit struct {
	Account
	ExtraFiles []ExtraFile `json:"extra_files,omitempty" jsonschema:"Each file that you had to change although it is outside your write scope."`
}

// ExtraFile is a change outside a role's scope, declared to its reviewer.
type ExtraFile struct {
	Path   string `json:"path" jsonschema:"Relative to the project's root."`
	Reason string `json:"reason" jsonschema:"Why the work cannot be done without it."`
}

// Declarer is a Result that can declare files. Embedding Edit makes one.
type Declarer interface{ Declared() []ExtraFile }

// Declared implements Declarer.
func (e Edit) Declared() []ExtraFile { return e.ExtraFiles }

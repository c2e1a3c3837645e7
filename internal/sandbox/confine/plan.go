// Package confine is the part of the sandbox that runs in the child process. tewake
// starts its own program under the name [Name], which gives up rights as a [Plan]
// says and then becomes the real program.
//
// That happens while packages are being initialised, and this one imports little so
// that its turn comes early: the rest of tewake takes longer to start than the
// whole sandbox may cost. Go initialises packages in the order of their paths, so even
// path/filepath would put it behind Temporal's.
package confine

// Name is the first argument of a process that is to confine itself. The others
// are the program's path and its own arguments.
const Name = "tewake-sandbox"

// ReportFD is a socket on which the process reports to tewake. It sends the
// listener of its port filter, if it has one. The socket closes without a further
// message when the program has started.
const ReportFD = 3

// PlanFD is a file with the Plan as JSON, which may be too long for an argument.
const PlanFD = 4

// Plan is what a process gives up.
type Plan struct {
	// Landlock chooses that mechanism. Otherwise the process is in namespaces of
	// its own, and changes its mounts.
	Landlock bool
	// Ports asks for the filter that lets tewake see the ports that are used.
	Ports bool
	// Rules name paths that exist, with no links in them, and each before those below it.
	Rules []Rule
}

// Rule sets the access to a path and all below it.
type Rule struct {
	Path   string
	Access Access
	// Source, if set, appears at Path in place of what is there. Landlock has no such rule.
	Source string `json:",omitempty"`
}

// Access is what a process may do with a path. A greater one allows more.
type Access int

// The kinds of access.
const (
	Hidden Access = iota
	ReadOnly
	Writable
)

// Failure is the message of a process whose program did not start.
type Failure struct {
	// Errno is set if the confinement worked and the program could not be run.
	Errno int
	Text  string
}

package turn

// Loss is something that a turn wrote, and that its commit does not have.
type Loss struct {
	Path  string `json:"path"`
	Cause Cause  `json:"cause"`
	// Incidental says that it is probably a by-product of the work, such as a log,
	// and no part of it.
	Incidental bool `json:"incidental,omitempty"`
	// Text is the content of an ignored file that may be part of the work, and has
	// no other copy.
	Text string `json:"text,omitempty"`
}

// Cause is why something cannot be in a commit. Its values are stored.
type Cause string

// The causes of a Loss.
const (
	Ignored     Cause = "ignored"   // only this one is overcome by declaring the file
	Private     Cause = "private"   // ignored, and like a credential
	Installed   Cause = "installed" // ignored, in a folder of dependencies
	UsersOwn    Cause = "untracked" // the user has an untracked file of that name
	InSubmodule Cause = "submodule"
	InSibling   Cause = "sibling"
	OutOfScope  Cause = "scope"
	LinkOut     Cause = "link"         // it makes a symbolic link lead out of the tree
	PrivateFile Cause = "private-file" // not ignored
	Credential  Cause = "credential"   // on a worker
)

var explanations = map[Cause]string{
	Ignored:     "git ignores it",
	Private:     "git ignores it, and it may hold a credential",
	Installed:   "it is among the installed dependencies, which git ignores",
	UsersOwn:    "it is an untracked file of the user's checkout, and must be committed there before a task can change it",
	InSubmodule: "it is a submodule, whose files can be changed only in its own repository",
	InSibling:   "it is outside the repository, in a copy of the folder beside it",
	OutOfScope:  "it is outside the write scope",
	LinkOut:     "a symbolic link may not lead out of the repository, into .git or in a circle",
	PrivateFile: "it is a file for credentials, which enters no commit",
	Credential:  "its change holds one of the worker's credentials, which must not be pushed",
}

// String names the path and the cause, for people and agents.
func (l Loss) String() string { return l.Path + " (" + explanations[l.Cause] + ")" }

func lossesOf(paths []string, cause Cause) []Loss {
	var losses []Loss
	for _, name := range paths {
		losses = append(losses, Loss{Path: name, Cause: cause})
	}
	return losses
}

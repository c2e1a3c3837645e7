// Package sandbox confines a process and all that it starts. It reads nearly everything,
// reaches the network, and writes only where its [Policy] says.
//
// [Probe] finds the [Mechanism] that works on this machine, and [Policy.Apply] makes a
// command start under it.
package sandbox

import (
	"os"
	"os/exec"
	"slices"

	"github.com/tewake/tewake/internal/sandbox/confine"
)

// Kind is the facility of the system that confines processes.
type Kind string

// The kinds of sandbox. The page docs/sandbox.md compares them.
const (
	None       Kind = ""
	Namespaces Kind = "namespaces"
	Landlock   Kind = "Landlock"
	Seatbelt   Kind = "sandbox-exec"
)

// Mechanism is what this machine can do. The zero value confines nothing.
type Mechanism struct {
	Kind Kind
	// OwnPorts says that no process meets a server in another sandbox.
	OwnPorts bool
}

// Confines reports whether there is a sandbox at all.
func (m Mechanism) Confines() bool { return m.Kind != None }

// OwnTemp reports whether each sandbox has a /tmp of its own.
func (m Mechanism) OwnTemp() bool { return m.Kind == Namespaces }

// Policy is what one process may do. Its paths are absolute, and need not exist. Of
// two that cover a file the longer one holds, and of two equal ones that which allows more.
type Policy struct {
	Mechanism

	// Write holds what can be changed. A folder that is missing is made.
	Write []string
	// Read holds paths that are read-only, also inside a hidden or a writable one.
	// Landlock cannot do the latter.
	Read []string
	Hide []string
	// Copies holds files that appear in the place of hidden ones, by the paths of those,
	// where the mechanism can do that.
	Copies map[string]string
	// Temp is a folder that takes the place of /tmp, where the mechanism can do that.
	Temp string
}

// Apply changes cmd, whose Path, Args, Env and SysProcAttr are set, so that it starts
// confined. The Launch must be closed once its processes have ended.
func (p Policy) Apply(cmd *exec.Cmd) (Launch, error) {
	if !p.Confines() {
		return directLaunch{}, nil
	}
	for _, path := range p.Write {
		if !exists(path) && !LooksLikeFile(path) {
			_ = os.MkdirAll(path, 0o700) // if that fails, so would the process's own try
		}
	}
	return p.apply(cmd)
}

// Hides reports whether a process cannot read path.
func (p Policy) Hides(path string) bool {
	covering := func(paths []string) []string {
		return slices.DeleteFunc(slices.Clone(paths), func(other string) bool { return !Contains(other, path) })
	}
	relevant := Policy{Write: covering(p.Write), Read: covering(p.Read), Hide: covering(p.Hide)}
	return p.Confines() && relevant.rules().ruleFor(Resolve(path)).Access == confine.Hidden
}

// Launch is a command on its way into a sandbox.
type Launch interface {
	// Await is called after the command's Start, and returns once the program runs.
	// One that cannot be run gives the error that Start would have given.
	Await() error
	Close()
}

// directLaunch is a Launch that needs nothing more from tewake.
type directLaunch struct{}

func (directLaunch) Await() error { return nil }
func (directLaunch) Close()       {}

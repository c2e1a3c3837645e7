package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/sandbox"
	"github.com/tewake/tewake/internal/turn"
)

// confinement is how this machine confines the processes of a run.
type confinement struct {
	turn.Sandbox
	settings config.Sandbox
	// broken says why the sandbox does not work, if it is on and does not.
	broken error
}

// confine proves the sandbox, and works out what the processes of c may do. It reads
// the user's own file anew: a run pins none of this, and a project has no say in it.
func (c cast) confine(ctx context.Context) (confinement, error) {
	own, err := config.Own(knownNames())
	if err != nil {
		return confinement{}, err
	}
	found := confinement{settings: own.Sandbox}
	if own.Sandbox.Off {
		return found, nil
	}
	found.File = config.OwnFile()
	found.Base = basePolicy(own.Sandbox)
	found.Agents = map[string]sandbox.Policy{}
	for name := range c.agents {
		needs := c.needsOf(name, own)
		found.Agents[name] = sandbox.Policy{Write: needs.State, Read: slices.Concat(needs.Settings, needs.Credentials)}
		found.Logins = append(found.Logins, needs.Login...)
		found.Keys = append(found.Keys, needs.Keys...)
	}
	found.Keys = slices.DeleteFunc(found.Keys, func(name string) bool { return slices.Contains(own.Sandbox.Env, name) })
	found.Base.Mechanism, err = sandbox.Probe(ctx)
	found.Base.OwnPorts = found.Base.OwnPorts && !own.Sandbox.SharePorts
	if _, ok := errors.AsType[*sandbox.Unavailable](err); ok {
		found.broken = err
	} else if err != nil {
		return found, err
	}
	return found, makeFiles(own.Sandbox.Write)
}

// basePolicy returns what holds for every process, in whichever repository.
func basePolicy(own config.Sandbox) sandbox.Policy {
	policy := sandbox.Policy{
		Write: slices.Clone(own.Write),
		Read:  slices.Clone(own.Read),
		Hide:  sandbox.Credentials(os.Getenv),
	}
	// These stay read-only even in a folder that the user has made writable.
	workspaces, _ := turn.WorkspacesFolder() // without one, no run starts
	for _, path := range []string{os.Getenv("HOME"), workspaces, filepath.Dir(config.OwnFile()), filepath.Dir(waiverFile())} {
		if filepath.IsAbs(path) {
			policy.Read = append(policy.Read, path)
		}
	}
	return policy
}

// makeFiles creates those of the user's writable paths that are missing and look like
// files. The sandbox makes the folders itself.
func makeFiles(paths []string) error {
	for _, path := range paths {
		if _, err := os.Lstat(path); err == nil || !sandbox.LooksLikeFile(path) {
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, 0o600)); err != nil {
			return fault.New("sandbox.write: %v", err).Remedy("Create it, or take it out of %s.", config.OwnFile())
		}
	}
	return nil
}

// unanswered returns why the sandbox does not work, unless the user has agreed to go without.
func (c confinement) unanswered() error {
	if _, err := os.Stat(waiverFile()); err == nil {
		return nil
	}
	return c.broken
}

// require is for commands that cannot ask the question no_sandbox.
func (c confinement) require() error {
	if c.unanswered() == nil {
		return nil
	}
	return fault.New("the sandbox does not work on this machine (%v)", c.broken).
		Remedy("To let agents and checks run with all of your rights, write `sandbox: off` in %s.", config.OwnFile())
}

// waiverFile exists once the user has answered no_sandbox, for every repository.
func waiverFile() string {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		state = filepath.Join(cmp.Or(os.Getenv("HOME"), "/"), ".local/state")
	}
	return filepath.Join(state, "tewake", "no-sandbox")
}

func waiveSandbox() error {
	const explanation = "You agreed that tewake may run without a sandbox where that does not work. Delete this file to be asked again.\n"
	if err := os.MkdirAll(filepath.Dir(waiverFile()), 0o700); err != nil {
		return err
	}
	return os.WriteFile(waiverFile(), []byte(explanation), 0o600)
}

// finding says what is in force.
func (c confinement) finding() Finding {
	f := Finding{Subject: "sandbox", State: Warning}
	switch {
	case c.settings.Off:
		f.Text = "off, so agents and checks have all of your rights"
		f.Remedy = "Take `sandbox: off` out of " + config.OwnFile() + "."
	case c.unanswered() != nil:
		f.Text = fmt.Sprintf("it does not work here (%v)", c.broken)
		f.Remedy = "A run asks whether to go on without it."
	case c.broken != nil:
		f.Text = fmt.Sprintf("it does not work here (%v), and you have agreed to go without", c.broken)
		f.Remedy = "Delete " + waiverFile() + " to be asked again."
	default:
		whose := map[bool]string{true: "its own", false: "the machine's"}
		f.State = OK
		f.Text = fmt.Sprintf("%s, proved just now; each process has %s /tmp and %s ports", c.Base.Kind, whose[c.Base.OwnTemp()], whose[c.Base.OwnPorts])
	}
	return f
}

package rig

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/sandbox"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/turn"
)

// Policy returns the sandbox of an agent, for a test that starts it without
// tewake. The test adds the workspace.
func (r *Rig) Policy(agent string, mechanism sandbox.Mechanism) sandbox.Policy {
	getenv := func(name string) string { return proc.Getenv(r.Env, name) }
	isInstalled := func(program string) bool {
		_, err := os.Stat(filepath.Join(r.Bin, program))
		return err == nil
	}
	box := turn.Sandbox{Agents: map[string]sandbox.Policy{}, Base: sandbox.Policy{
		Mechanism: mechanism,
		Write:     append(toolchain.Caches(getenv, isInstalled), getenv("TMPDIR")),
		Read:      []string{r.Home},
		Hide:      sandbox.Credentials(getenv),
		Temp:      getenv("TMPDIR"),
	}}
	for name, known := range registered {
		needs := known.Adapter.Info().Needs(r.Env)
		box.Agents[name] = sandbox.Policy{Write: needs.State, Read: slices.Concat(needs.Settings, needs.Credentials)}
		box.Logins = append(box.Logins, needs.Login...)
	}
	return box.PolicyFor(agent)
}

// Mechanism returns the best sandbox of this machine.
func (r *Rig) Mechanism() sandbox.Mechanism {
	r.t.Helper()
	mechanism, err := sandbox.Probe(context.Background())
	r.must(err)
	return mechanism
}

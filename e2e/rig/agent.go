package rig

import (
	"slices"
	"testing"

	"github.com/tewake/tewake/internal/agent"
)

// Agent is all that the tests know of one agent. Each has a file in this
// package, which calls register in init.
type Agent struct {
	Name    string
	Adapter agent.Agent
	// Config is the tewake.yaml of a user of an agent that is not built in.
	Config string
	// Setup points a fresh account at the scripted model's URL, with Key, and
	// turns telemetry and updates off.
	Setup func(r *Rig, url string)
	// Subscribe swaps the key for a dummy subscription. It may be nil.
	Subscribe func(r *Rig)

	// Settings are the files below Home in which a user keeps settings. No turn
	// may create or change one.
	Settings []string
	// Instructions is the file from which the CLI reads a project's instructions.
	Instructions string
	// Args are harmless arguments that a user might add.
	Args []string
	// Plain is the command line of a headless turn with the CLI's defaults, on
	// the adapter's standard model. The prompt comes on standard input.
	Plain []string
	// MaxShare bounds the bytes that a turn sends, as a share of Plain's. Zero is no bound.
	MaxShare float64

	// Lacks gives, by the scenario's name in e2e/agents, the reason why the agent
	// cannot pass it. The reason is shown in docs/agents.md.
	Lacks map[string]string
	// Quick marks a CLI cheap enough to run every scenario under -short too.
	Quick bool
}

// Program is the CLI's name, on PATH and in .tools/bin.
func (a Agent) Program() string { return a.Adapter.Info().Program }

// SkipIfSlow skips a test under -short, unless the agent is Quick.
func (a Agent) SkipIfSlow(t testing.TB) {
	t.Helper()
	if testing.Short() && !a.Quick {
		t.Skip("scripts/e2e -all runs this")
	}
}

// Agents names, in order, the agents whose CLIs scripts/e2e installs.
var Agents []string

var registered = map[string]Agent{}

func register(a Agent) {
	registered[a.Name] = a
	Agents = append(Agents, a.Name)
	slices.Sort(Agents)
}

// Lookup returns one of Agents.
func Lookup(name string) Agent { return registered[name] }

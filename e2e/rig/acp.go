package rig

import (
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/acp"
)

// acpCommand is the example of docs/agents.md.
var acpCommand = []string{"gemini", "--acp", "--skip-trust", "--model=flash", "--include-directories=../inputs"}

// throughACP is the generic adapter, which cannot know the version that it was tested with.
type throughACP struct{ agent.Agent }

func (a throughACP) Info() agent.Info {
	info := a.Agent.Info()
	info.Tested = geminiAgent.Adapter.Info().Tested
	info.Needs = geminiAgent.Adapter.Info().Needs
	return info
}

func init() {
	a := geminiAgent
	a.Name, a.Adapter = "acp", throughACP{acp.New(acpCommand)}
	a.Config = "agents:\n  acp: {acp: [" + strings.Join(acpCommand, ", ") + "]}\n"
	a.Setup = func(r *Rig, url string) {
		geminiAgent.Setup(r, url)
		// The protocol has no notice of a retry, so only the agent can bound them.
		r.WriteFile(".gemini/settings.json", strings.Replace(geminiSettings, `"general": {`, `"general": {"maxAttempts": 2, `, 1))
	}
	a.Lacks = map[string]string{
		"StoppedTokens": "the protocol gives tokens only when a prompt ends",
		"Cost":          "Gemini CLI reports only tokens; a cost that an agent reports is counted",
		"Subscription":  "the protocol does not say how a turn is paid for",
	}
	register(a)
}

package app

import (
	"cmp"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/claude"
	"github.com/tewake/tewake/internal/agent/codex"
	"github.com/tewake/tewake/internal/agent/command"
	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// builtIn lists the agents that need no configuration. The first that is
// installed is the default.
var builtIn = []struct {
	name string
	make func() agent.Agent
}{
	{"claude", claude.New},
	{"codex", codex.New},
}

// cast is who plays which role under one configuration.
type cast struct {
	cfg    config.Config
	names  []string // in order of preference
	agents map[string]agent.Agent
}

func (a *App) cast(cfg config.Config) cast {
	c := cast{cfg: cfg, agents: map[string]agent.Agent{}}
	for _, b := range builtIn {
		c.names, c.agents[b.name] = append(c.names, b.name), b.make()
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Agents)) {
		argv := slices.Clone(cfg.Agents[name].Command)
		if len(argv) == 0 {
			continue
		}
		// The workspace's copy of a script could be missing, or edited by a turn.
		if strings.Contains(argv[0], "/") && !filepath.IsAbs(argv[0]) {
			argv[0] = filepath.Join(a.repo.Root, argv[0])
		}
		if c.agents[name] == nil {
			c.names = append(c.names, name)
		}
		c.agents[name] = command.New(argv)
	}
	return c
}

func (c cast) player(r role.Spec) engine.Player {
	own := c.cfg.Roles[r.Name]
	p := engine.Player{Agent: cmp.Or(own.Agent, c.cfg.Agent), Tools: own.Tools, Skip: own.Skip, Instructions: own.Files.Instructions(r.Instructions)}
	p.Model = own.Model
	if a := c.agents[p.Agent]; a != nil {
		info := a.Info()
		p.Model, p.Login = cmp.Or(p.Model, own.Files.Model(p.Agent), c.cfg.Agents[p.Agent].Models[r.Tier], info.Models[r.Tier]), info.Login
	}
	return p
}

// firstInstalled returns the default agent, or "".
func (c cast) firstInstalled() string {
	for _, name := range c.names {
		if installed(c.agents[name].Info().Program) {
			return name
		}
	}
	return ""
}

// confirm makes sure, before any token is spent, that every role can be played.
func (c cast) confirm(shares []steps.Share) error {
	for _, share := range shares {
		p := c.player(share.Role)
		if p.Skip {
			continue
		}
		if p.Agent == "" {
			return c.noAgent()
		}
		a := c.agents[p.Agent]
		if a == nil {
			return fault.New("there is no agent %q", p.Agent).
				Remedy("Use one of %s, or define it under `agents` in %s.", strings.Join(c.names, ", "), config.FileName)
		}
		info := a.Info()
		if !installed(info.Program) {
			remedy := "Install it or mend its command in " + config.FileName
			if info.Install != "" {
				remedy = "Install it with `" + info.Install + "`"
			}
			return fault.New("the agent %s is not installed: %s was not found, or is not executable", p.Agent, info.Program).
				Remedy("%s, or choose another with --agent.", remedy)
		}
		if info.MaxSystem > 0 && len(p.Instructions) > info.MaxSystem {
			return fault.New("the instructions of %s are over the %d KiB that %s can take", share.Role.Name, info.MaxSystem>>10, p.Agent).
				Remedy("Shorten the files that `tewake roles` lists for it, or give the role to another agent.")
		}
		if c.cfg.Budget.USD > 0 && info.NoCost {
			return fault.New("%s reports no cost, so a budget in dollars could not be kept", p.Agent).
				Remedy("Bound the run with --budget-tokens or --budget-turns instead.")
		}
	}
	return nil
}

func (c cast) noAgent() error {
	var programs, installs []string
	for _, name := range c.names {
		info := c.agents[name].Info()
		programs = append(programs, info.Program)
		if info.Install != "" {
			installs = append(installs, "`"+info.Install+"`")
		}
	}
	return fault.New("no coding agent is installed (looked for %s)", strings.Join(programs, ", ")).
		Remedy("Install one with %s; `tewake demo` needs none.", strings.Join(installs, " or "))
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

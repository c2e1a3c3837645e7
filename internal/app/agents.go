package app

import (
	"cmp"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/acp"
	"github.com/tewake/tewake/internal/agent/claude"
	"github.com/tewake/tewake/internal/agent/codex"
	"github.com/tewake/tewake/internal/agent/command"
	"github.com/tewake/tewake/internal/agent/copilot"
	"github.com/tewake/tewake/internal/agent/gemini"
	"github.com/tewake/tewake/internal/agent/opencode"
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
	{"copilot", copilot.New},
	{"gemini", gemini.New},
	{"opencode", opencode.New},
}

// cast is who plays which role under one configuration.
type cast struct {
	cfg    config.Config
	names  []string // in order of preference
	agents map[string]agent.Agent
}

// newCast returns the cast of the project at root.
func newCast(root string, cfg config.Config) cast {
	c := cast{cfg: cfg, agents: map[string]agent.Agent{}}
	for _, b := range builtIn {
		c.names, c.agents[b.name] = append(c.names, b.name), b.make()
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Agents)) {
		own, plain := cfg.Agents[name], c.agents[name]
		if plain == nil {
			c.names = append(c.names, name)
		}
		if len(own.Command) > 0 {
			plain = command.New(anchored(root, own.Command))
		} else if len(own.ACP) > 0 {
			plain = acp.New(anchored(root, own.ACP))
		}
		c.agents[name] = tuned{plain, own}
	}
	return c
}

// anchored names a relative program by the user's own copy. The workspace's
// could be missing, or edited by a turn.
func anchored(root string, argv []string) []string {
	if argv = slices.Clone(argv); strings.Contains(argv[0], "/") && !filepath.IsAbs(argv[0]) {
		argv[0] = filepath.Join(root, argv[0])
	}
	return argv
}

func (c cast) player(r role.Spec) engine.Player {
	own := c.cfg.Roles[r.Name]
	p := c.playerOf(r, cmp.Or(own.Agent, c.cfg.Agent), own.Model)
	p.Tools, p.Skip = own.Tools, own.Skip
	if own.Fallback != (config.Fallback{}) {
		second := c.playerOf(r, cmp.Or(own.Fallback.Agent, p.Agent), own.Fallback.Model)
		if second.Agent == p.Agent { // tools go by the agent's own names
			second.Tools = p.Tools
		}
		if second.Agent != p.Agent || second.Model != p.Model {
			p.Fallback = &second
		}
	}
	return p
}

func (c cast) playerOf(r role.Spec, name, model string) engine.Player {
	files := c.cfg.Roles[r.Name].Files
	p := engine.Player{Agent: name, Model: model, Instructions: files.Instructions(r.Instructions)}
	if a := c.agents[name]; a != nil {
		info := a.Info()
		p.Model, p.Login = cmp.Or(model, files.Model(name), c.cfg.Agents[name].Models[r.Tier], info.Models[r.Tier]), info.Login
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
		if err := c.canPlay(p, share.Role.Name); err != nil {
			return err
		}
		if p.Fallback != nil {
			if err := c.canPlay(*p.Fallback, share.Role.Name); err != nil {
				return fmt.Errorf("roles.%s.fallback: %w", share.Role.Name, err)
			}
		}
	}
	return nil
}

func (c cast) canPlay(p engine.Player, roleName string) error {
	if p.Agent == "" && c.cfg.Fleet != (config.Fleet{}) {
		return fault.New("no agent is named for the fleet").Remedy("Give --agent, or `agent` in %s.", config.FileName)
	} else if p.Agent == "" {
		return c.noAgent()
	}
	a := c.agents[p.Agent]
	if a == nil {
		return fault.New("there is no agent %q", p.Agent).
			Remedy("Use one of %s, or define it under `agents` in %s.", strings.Join(c.names, ", "), config.FileName)
	}
	info := a.Info()
	if !installed(info.Program) && c.cfg.Fleet == (config.Fleet{}) { // a worker has its own
		remedy := "Install it or mend its command in " + config.FileName
		if info.Install != "" {
			remedy = "Install it with `" + info.Install + "`"
		}
		return fault.New("the agent %s is not installed: %s was not found, or is not executable", p.Agent, info.Program).
			Remedy("%s, or choose another with --agent.", remedy)
	}
	if info.MaxSystem > 0 && len(p.Instructions) > info.MaxSystem {
		return fault.New("the instructions of %s are over the %d KiB that %s can take", roleName, info.MaxSystem>>10, p.Agent).
			Remedy("Shorten the files that `tewake roles` lists for it, or give the role to another agent.")
	}
	if _, priced := c.cfg.Agents[p.Agent].Prices.Of(p.Model); c.cfg.Budget.USD > 0 && info.NoCost && !priced {
		return fault.New("%s reports no cost, so a budget in dollars could not be kept", p.Agent).
			Remedy("Give agents.%s.prices in %s, or give --budget-usd none and bound the run with --budget-tokens or --budget-turns.", p.Agent, config.FileName)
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
		Remedy("Install one, as with %s, or name your own under `agents` in %s. `tewake demo` needs none.", installs[0], config.FileName)
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

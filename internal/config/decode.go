package config

import (
	"slices"
)

// A decoder lays files over a configuration, each changing only what it names.
type decoder struct {
	config Config
	known  Names
	// agentNames holds each mention of an agent. They are checked last, since
	// one file may define what the other uses.
	agentNames []node
}

// apply lays a file over the configuration; own says that it is the user's.
func (d *decoder) apply(root node, own bool) error {
	c := &d.config
	// private is for keys by which a repository could send a token or work elsewhere.
	private := func(decode func(node) error) func(node) error {
		return func(n node) error {
			if own {
				return decode(n)
			}
			return n.fault("%s is allowed only in your own file, not in a project's", n.path).
				Remedy("Move it to $XDG_CONFIG_HOME/tewake/%[1]s (by default ~/.config/tewake/%[1]s).", FileName)
		}
	}
	return root.decode(fields{
		"agent":      into(&c.Agent, d.agentName),
		"agents":     func(n node) error { return n.each(d.agent) },
		"roles":      func(n node) error { return n.each(func(e entry) error { return d.role(e, own) }) },
		"setup":      into(&c.Setup, scripts[Setup]),
		"format":     into(&c.Format, scripts[Format]),
		"checks":     into(&c.Checks, checks),
		"check_jobs": into(&c.CheckJobs, count[int]),
		"jobs":       into(&c.Jobs, count[int]),
		"copy":       into(&c.Copy, listOf(pattern)),
		"generated":  into(&c.Generated, listOf(pattern)),
		"protect":    into(&c.Protect, listOf(pattern)),
		"budget":     c.Budget.decode,
		"timeouts":   c.Timeouts.decode,
		"language":   into(&c.Language, trimmed),
		"reviews":    c.Reviews.decode,
		"forges":     private(func(n node) error { return n.each(d.forge) }),
		"notify":     private(into(&c.Notify, command)),
		"fleet":      private(c.Fleet.decode),
		"sandbox":    private(c.Sandbox.decode),
	})
}

func (b *Budget) decode(n node) error {
	return n.decode(fields{
		"usd":    into(&b.USD, amount),
		"tokens": into(&b.Tokens, count[int64]),
		"turns":  into(&b.Turns, count[int]),
	})
}

func (t *Timeouts) decode(n node) error {
	return n.decode(fields{
		"turn":  into(&t.Turn, duration),
		"idle":  into(&t.Idle, duration),
		"check": into(&t.Check, duration),
		"limit": into(&t.Limit, duration),

		"ci":       into(&t.CI, duration),
		"ci_start": into(&t.CIStart, duration),
		"poll":     into(&t.Poll, duration),
	})
}

func (d *decoder) role(e entry, own bool) error {
	if !slices.Contains(d.known.Roles, e.key) {
		return e.fault("unknown role %q", e.key).Remedy("%s", Suggest(e.key, d.known.Roles))
	}
	r := d.config.Roles[e.key]
	err := e.value.decode(fields{
		"agent": into(&r.Agent, d.agentName),
		"model": into(&r.Model, trimmed),
		"file":  into(&r.File, func(n node) (string, error) { return definitionPath(n, own) }),
		"tools": into(&r.Tools, listOf(name)),
		"skip": func(n node) (err error) {
			if r.Skip, err = boolean(n); r.Skip && slices.Contains(d.known.Required, e.key) {
				return n.fault("the role %s cannot be skipped: a run needs it to produce the code", e.key).Remedy("Remove skip from this role.")
			}
			return err
		},
		"fallback": func(n node) error {
			r.Fallback = Fallback{} // one file's model does not suit another's agent
			return n.decode(fields{"agent": into(&r.Fallback.Agent, d.agentName), "model": into(&r.Fallback.Model, trimmed)})
		},
	})
	put(&d.config.Roles, e.key, r)
	return err
}

// agentName reads the name of an agent. The empty name restores the default.
func (d *decoder) agentName(n node) (name string, err error) {
	if n.text, err = trimmed(n); n.text != "" {
		d.agentNames = append(d.agentNames, n)
	}
	return n.text, err
}

// checkAgents confirms that each agent mentioned is built in or has a command.
func (d *decoder) checkAgents() error {
	usable := slices.Clone(d.known.Agents)
	for name, agent := range d.config.Agents {
		if len(agent.Command)+len(agent.ACP) > 0 {
			usable = append(usable, name)
		}
	}
	slices.Sort(usable)
	usable = slices.Compact(usable)
	for _, n := range d.agentNames {
		if !slices.Contains(usable, n.text) {
			return n.fault("unknown agent %q: it is not built in and has no command", n.text).
				Remedy("%s An agent of your own needs a command or acp under agents.", Suggest(n.text, usable))
		}
	}
	return nil
}

// put sets a key of a map that may be nil.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

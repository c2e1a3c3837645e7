package app

import (
	"cmp"
	"maps"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/rolefile"
	"github.com/tewake/tewake/internal/text"
)

// Options is what the flags of a command that runs agents say. A zero field
// leaves things as they are.
type Options struct {
	Agent, Model string // for every role
	Jobs         int
	Budget       config.Budget
	Yes          bool
	Then         []string // the commands to go on to
	Release      ReleaseOptions
	Watch        bool // stay, and poll, while a team is on standby
	Local        bool // use no fleet
	NoWait       bool // stop at a usage limit, however soon it resets
	// Reload reads the configuration and role files again, in place of what the run pinned.
	Reload bool
}

// Lifted, as a budget of Options, takes away the one that an earlier flag or a file gave.
const Lifted = -1

// settings is what a run pins besides its request, so that no agent can edit
// its own checks or instructions.
type settings struct {
	// Config is as the files had it, and Flags is laid over it.
	Config config.Config `json:"config"`
	Flags  flags         `json:"flags"`
	// RoleFiles holds the text of the files that change roles, by role.
	RoleFiles map[string]rolefile.Stack `json:"role_files,omitempty"`
}

type flags struct {
	Agent  string        `json:"agent,omitempty"`
	Model  string        `json:"model,omitempty"`
	Jobs   int           `json:"jobs,omitempty"`
	Budget config.Budget `json:"budget,omitzero"`
	Yes    bool          `json:"yes,omitempty"`
	Local  bool          `json:"local,omitempty"`
}

// revised returns s as opts change it, for the project at root.
func (s settings) revised(root string, opts Options) (settings, error) {
	if opts.Reload {
		cfg, err := config.Load(root, knownNames())
		if err != nil {
			return s, err
		}
		if s.RoleFiles, err = readRoleFiles(root, cfg); err != nil {
			return s, err
		}
		cfg.Agent = cmp.Or(cfg.Agent, newCast(root, cfg).firstInstalled())
		s.Config = cfg
	}
	f := &s.Flags
	if opts.Agent != "" && opts.Agent != f.Agent {
		f.Agent, f.Model = opts.Agent, "" // another agent's model
	}
	f.Model, f.Jobs, f.Budget, f.Yes = cmp.Or(opts.Model, f.Model), cmp.Or(opts.Jobs, f.Jobs), over(f.Budget, opts.Budget), f.Yes || opts.Yes
	f.Local = f.Local && !opts.Reload || opts.Local
	return s, nil
}

// effective returns the configuration with the role files and the flags laid over it.
func (s settings) effective() config.Config {
	cfg, f := s.Config, s.Flags
	cfg.Roles = map[string]config.Role{}
	maps.Copy(cfg.Roles, s.Config.Roles)
	for _, name := range knownNames().Roles {
		r := cfg.Roles[name]
		if f.Agent != "" && f.Agent != cmp.Or(r.Agent, cfg.Agent) {
			r.Agent, r.Model, r.Tools = f.Agent, "", nil // they were meant for another agent
			if r.Fallback.Agent == "" {
				r.Fallback.Model = ""
			}
		}
		r.Model = cmp.Or(f.Model, r.Model)
		r.Files = s.RoleFiles[name]
		cfg.Roles[name] = r
		cfg.Protect = text.Union(cfg.Protect, r.Files.ProjectPaths())
	}
	if f.Local {
		cfg.Fleet, cfg.Jobs = config.Fleet{}, cmp.Or(cfg.Jobs, config.Default().Jobs)
	}
	cfg.Jobs, cfg.Budget = cmp.Or(f.Jobs, cfg.Jobs), s.budget()
	return cfg
}

// budget returns the one that holds.
func (s settings) budget() config.Budget {
	b := over(s.Config.Budget, s.Flags.Budget)
	b.USD, b.Tokens = max(b.USD, 0), max(b.Tokens, 0) // where it is Lifted
	return b
}

func over(old, given config.Budget) config.Budget {
	return config.Budget{USD: cmp.Or(given.USD, old.USD), Tokens: cmp.Or(given.Tokens, old.Tokens), Turns: cmp.Or(given.Turns, old.Turns)}
}

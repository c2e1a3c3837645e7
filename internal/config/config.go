// Package config reads tewake.yaml.
package config

import (
	"runtime"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/rolefile"
)

// Config is the merged configuration. A run pins it in its journal as JSON,
// from which it comes back exactly. Empty lists and maps are nil, except
// behind Setup, Checks and Format, where nil means "detect" and empty means "none".
type Config struct {
	Agent     string           `json:"agent,omitempty" jsonschema:"The agent that plays every role. Default: the first one installed."`
	Agents    map[string]Agent `json:"agents,omitempty" jsonschema:"Your own agents, and settings of the built-in ones, by name."`
	Roles     map[string]Role  `json:"roles,omitempty" jsonschema:"Settings of single roles, by name."`
	Setup     *Setup           `json:"setup,omitempty" jsonschema:"Shell commands that prepare a workspace: one script or a list. Empty means none. Default: detected."`
	Checks    *Checks          `json:"checks,omitempty" jsonschema:"Commands that a commit must pass, by name. They replace the detected ones."`
	Format    *Format          `json:"format,omitempty" jsonschema:"Shell commands that format a change before its checks: one script or a list. Empty means none. Default: detected."`
	CheckJobs int              `json:"check_jobs,omitempty" jsonschema:"How many commits are checked at once. Default: half the cores."`
	Jobs      int              `json:"jobs,omitempty" jsonschema:"How many turns run at once. Default: 4, or all that a fleet can take."`
	Copy      []string         `json:"copy,omitempty" jsonschema:"Untracked files that each workspace needs, such as .env."`
	Generated []string         `json:"generated,omitempty" jsonschema:"Paths that every task may change."`
	Protect   []string         `json:"protect,omitempty" jsonschema:"Paths that a task may change only if the plan names them or you agree."`
	Budget    Budget           `json:"budget,omitzero" jsonschema:"What one run may spend in all."`
	Timeouts  Timeouts         `json:"timeouts,omitzero" jsonschema:"How long things may take, such as 90s, 45m or 1h30m."`
	Language  string           `json:"language,omitempty" jsonschema:"The language of plans and reports, such as ja. Default: that of the request."`
	Reviews   Reviews          `json:"reviews,omitzero" jsonschema:"How a team takes part in a pull request's review."`
	Forges    map[string]Forge `json:"forges,omitempty" jsonschema:"Forges other than github.com, by the host of their remotes. Only in your own file."`
	Fleet     Fleet            `json:"fleet,omitzero" jsonschema:"Other machines that take the turns and run the checks. Only in your own file."`
	Sandbox   Sandbox          `json:"sandbox,omitzero" jsonschema:"What agents and checks may do besides the usual, or off. Only in your own file."`
	Notify    []string         `json:"notify,omitzero" jsonschema:"A program and its arguments, run with one more argument when a run waits or ends. Default: the desktop's notifications; [] means none. Only in your own file."`
}

// Role overrides how one role is played.
type Role struct {
	Agent    string   `json:"agent,omitempty" jsonschema:"The agent that plays this role."`
	Model    string   `json:"model,omitempty" jsonschema:"The model, in place of that of the role's tier."`
	Skip     bool     `json:"skip,omitempty" jsonschema:"Leave the role out. Roles that produce the code cannot be skipped."`
	Tools    []string `json:"tools,omitempty" jsonschema:"Tools of the agent that the role gets beyond its own."`
	Fallback Fallback `json:"fallback,omitzero" jsonschema:"Who plays the role while its agent is at a usage limit or out of reach."`
	// File is absolute only if the user's own file said so.
	File string `json:"file,omitempty" jsonschema:"An agent definition, such as .claude/agents/reviewer.md, whose body replaces the role's own instructions."`
	// Files holds what File and the project's role folder say. Load leaves it empty.
	Files rolefile.Stack `json:"-"`
}

// Fallback stands in for a role's agent. The zero value is none.
type Fallback struct {
	Agent string `json:"agent,omitempty" jsonschema:"The agent. Default: the role's own."`
	Model string `json:"model,omitempty" jsonschema:"The model. Default: that of the role's tier."`
}

// Setup holds scripts for sh, to be run in order. One may have several lines.
type Setup []string

// Format holds scripts for sh that rewrite files in the project's style. Their
// arguments are the files that a turn has changed.
type Format []string

// Checks holds the configured checks in the order of their file.
type Checks []check.Spec

// Budget bounds a run's totals. Zero means no bound.
type Budget struct {
	USD    float64 `json:"usd,omitempty" jsonschema:"US dollars, as agents report them. Default: no bound."`
	Tokens int64   `json:"tokens,omitempty" jsonschema:"Tokens. Default: no bound."`
	Turns  int     `json:"turns,omitempty" jsonschema:"Turns. Default: 300."`
}

// Timeouts bounds waiting.
type Timeouts struct {
	Turn  Duration `json:"turn,omitempty" jsonschema:"One turn. Default: 60m."`
	Idle  Duration `json:"idle,omitempty" jsonschema:"An agent's silence within a turn. Default: 15m."`
	Check Duration `json:"check,omitempty" jsonschema:"One check. Default: 30m."`
	Limit Duration `json:"limit,omitempty" jsonschema:"The wait for a usage limit to reset. Default: 6h."`

	CI      Duration `json:"ci,omitempty" jsonschema:"The wait for CI on one commit. Default: 60m."`
	CIStart Duration `json:"ci_start,omitempty" jsonschema:"The wait for a first CI job, after which a project counts as having none. Default: 2m."`
	Poll    Duration `json:"poll,omitempty" jsonschema:"The first pause between two looks at the forge. It grows to twelve times this. Default: 5s."`
}

// Duration is a time.Duration that is stored as text, such as "1h30m0s".
type Duration time.Duration

func (d Duration) String() string { return time.Duration(d).String() }

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	*d = Duration(parsed)
	return err
}

// Default returns the configuration that holds where no file says otherwise.
func Default() Config {
	return Config{
		CheckJobs: max(1, runtime.NumCPU()/2),
		Jobs:      4,
		Budget:    Budget{Turns: 300},
		Timeouts: Timeouts{
			Turn:  Duration(60 * time.Minute),
			Idle:  Duration(15 * time.Minute),
			Check: Duration(30 * time.Minute),
			Limit: Duration(6 * time.Hour),

			CI:      Duration(60 * time.Minute),
			CIStart: Duration(2 * time.Minute),
			Poll:    Duration(5 * time.Second),
		},
		Reviews: Reviews{Replies: RepliesAuto},
	}
}

// Suite returns the configured set-up, checks and formatters. What is not
// configured is empty, and is to be detected.
func (c Config) Suite() (suite check.Suite) {
	if c.Setup != nil {
		suite.Setup = slices.Clone(*c.Setup)
	}
	if c.Checks != nil {
		suite.Checks = slices.Clone(*c.Checks)
	}
	if c.Format != nil {
		for _, script := range *c.Format {
			suite.Format = append(suite.Format, check.Formatter{Run: script})
		}
	}
	return suite
}

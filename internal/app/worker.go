package app

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/fleet"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/redact"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workspace"
)

// WorkerOptions is what the flags of `tewake worker` say. A zero field leaves it
// to the user's own configuration.
type WorkerOptions struct {
	Temporal string
	Remotes  []string // URLs
	Agents   []string // none means all that are installed
	Jobs     int
}

// Serve makes this machine a worker until ctx ends. It reads no project's configuration.
func Serve(ctx context.Context, opts WorkerOptions, progress func(journal.Event)) error {
	cfg, err := config.Own(knownNames())
	if err != nil {
		return err
	}
	if opts.Temporal = cmp.Or(opts.Temporal, cfg.Fleet.Temporal); opts.Temporal == "" || len(opts.Remotes) == 0 {
		return fault.New("a worker needs --temporal and --remote").Remedy("As in `tewake worker --temporal host:7233 --remote git@example.com:team/app.git`.")
	}
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	cache, err := workspace.Cache()
	if err != nil {
		return err
	}
	cfg.Fleet = config.Fleet{} // the agents play here
	c := newCast(here, cfg)
	names, err := c.served(opts.Agents)
	if err != nil {
		return err
	}
	confined, err := c.confine(ctx)
	if err := cmp.Or(err, confined.require()); err != nil {
		return err
	}
	w := &fleet.Worker{
		Address: opts.Temporal, Dir: filepath.Join(cache, "workers"), Jobs: cmp.Or(opts.Jobs, cfg.Jobs, config.Default().Jobs), CheckJobs: cfg.CheckJobs,
		Agents: map[string]agent.Agent{}, Masker: redact.FromEnv(os.Environ()), Withheld: tokenVariables(cfg), Progress: progress,
		Sandbox: confined.Sandbox,
	}
	maskOwn(w.Masker, cfg)
	for _, name := range names {
		w.Agents[name] = c.agents[name]
	}
	for _, url := range opts.Remotes {
		if _, err := os.Stat(url); err == nil && !filepath.IsAbs(url) {
			url = filepath.Join(here, url)
		}
		if !slices.ContainsFunc(w.Remotes, func(other string) bool { return fleet.Repository(other) == fleet.Repository(url) }) {
			w.Remotes = append(w.Remotes, url)
		}
	}
	return w.Serve(ctx, names)
}

func (c cast) served(asked []string) ([]string, error) {
	for _, name := range asked {
		if err := c.canPlay(engine.Player{Agent: name}, ""); err != nil {
			return nil, err
		}
	}
	if len(asked) == 0 {
		asked = slices.DeleteFunc(slices.Clone(c.names), func(name string) bool { return !installed(c.agents[name].Info().Program) })
	}
	if len(asked) == 0 {
		return nil, c.noAgent()
	}
	return text.Union(asked), nil
}

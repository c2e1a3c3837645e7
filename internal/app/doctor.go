package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/turn"
)

// Health is how one thing that tewake needs stands.
type Health string

// Only a Problem keeps a run from working.
const (
	OK      Health = "ok"
	Absent  Health = "absent" // and not needed
	Warning Health = "warning"
	Problem Health = "problem"
)

// Finding is what the doctor says of one thing.
type Finding struct {
	Subject string `json:"subject"`
	State   Health `json:"state"`
	Text    string `json:"text"`
	Remedy  string `json:"remedy,omitempty"`
}

func findingOf(subject string, state Health, err error) Finding {
	f := Finding{Subject: subject, State: state, Text: err.Error()}
	if input, ok := errors.AsType[*fault.Input](err); ok {
		f.Remedy = input.Hint
	}
	return f
}

// Examination says what the doctor looks at.
type Examination struct {
	Agent string // in place of those that the configuration uses
	Probe bool   // spend a turn on each agent in use
}

// Doctor examines this machine and, if dir is in one, the repository. It runs no
// check, and no agent of the user's own unless it is to probe.
func Doctor(ctx context.Context, dir string, exam Examination) (found []Finding) {
	root := dir
	a, err := openRepository(ctx, dir)
	if err != nil {
		state := Problem
		if installed("git") && errors.As(err, new(*fault.Input)) { // the rest is worth knowing anywhere
			state = Warning
		}
		found = append(found, findingOf("git", state, err))
	} else {
		defer a.Close() //nolint:errcheck // only read
		root = a.repo.Root
		if version, err := a.repo.Version(ctx); err != nil {
			found = append(found, findingOf("git", Problem, err))
		} else {
			found = append(found, Finding{Subject: "git", State: OK, Text: version})
		}
	}

	s, err := settings{}.revised(root, Options{Reload: true, Agent: exam.Agent})
	if err == nil && a != nil {
		err = config.RefuseInSubfolder(root, dir)
	}
	if err != nil {
		return append(found, findingOf("configuration", Problem, err))
	}
	own := "the defaults and your own file; `tewake init` writes one for the project"
	if _, err := os.Stat(filepath.Join(root, config.FileName)); err == nil {
		own = config.FileName
	}
	found = append(found, Finding{Subject: "configuration", State: OK, Text: own})
	c := newCast(root, s.effective())
	confined, err := c.confine(ctx)
	if err != nil {
		return append(found, findingOf("sandbox", Problem, err))
	}
	found = append(found, confined.finding())
	found = append(found, c.examine(ctx, exam.Probe, confined.Sandbox)...)
	if a != nil {
		found = append(append(found, a.examineChecks(ctx, c.cfg)...), a.examineForge(ctx, c.cfg))
		if c.cfg.Fleet != (config.Fleet{}) {
			found = append(found, a.examineFleet(ctx, c))
		}
	}
	return found
}

// examine looks at all agents at once, since some take seconds to start.
func (c cast) examine(ctx context.Context, probe bool, confined turn.Sandbox) []Finding {
	var inUse []string
	var refusals []Finding
	for _, spec := range allRoles() {
		p := c.player(spec)
		for player := &p; player != nil && !p.Skip; player = player.Fallback {
			if err := c.canPlay(*player, spec.Name); err == nil && c.cfg.Fleet != (config.Fleet{}) {
				continue // it plays on workers
			} else if err == nil {
				inUse = append(inUse, player.Agent)
			} else if f := findingOf(strings.TrimSpace("agent "+player.Agent), Problem, err); !slices.Contains(refusals, f) {
				refusals = append(refusals, f)
			}
		}
	}
	found := make([][]Finding, len(c.names))
	var all sync.WaitGroup
	for i, name := range c.names {
		if slices.ContainsFunc(refusals, func(f Finding) bool { return f.Subject == "agent "+name }) {
			continue
		}
		all.Go(func() {
			found[i] = []Finding{c.identify(ctx, name, slices.Contains(inUse, name))}
			if probe && slices.Contains(inUse, name) {
				found[i] = append(found[i], c.probe(ctx, name, confined.PolicyFor(name)))
			}
		})
	}
	all.Wait()
	return append(slices.Concat(found...), refusals...)
}

func (a *App) examineChecks(ctx context.Context, cfg config.Config) (found []Finding) {
	suite, err := a.suiteAtHead(ctx, cfg)
	if err != nil {
		return []Finding{findingOf("checks", Problem, err)}
	}
	isInstalled := a.toolLookup(ctx)
	if cfg.Fleet == (config.Fleet{}) {
		if err := engine.RequirePrograms(suite, isInstalled); err != nil {
			found = append(found, findingOf("tools", Problem, err))
		}
	}
	examine := func(subject, line string) {
		f := Finding{Subject: subject, State: OK, Text: text.Line(line, 100)}
		if program := toolchain.Program(line); line == "" {
			f.State, f.Text, f.Remedy = Warning, string(check.Unconfigured), "Give it under `checks` in "+config.FileName+"."
		} else if program != "" && !isInstalled(program) {
			f.State, f.Remedy = Warning, program+" is not on PATH; install it, unless the set-up does."
		}
		found = append(found, f)
	}
	for _, line := range suite.Setup {
		examine("setup", line)
	}
	for _, c := range suite.Checks {
		examine("check "+c.Name, c.Run)
	}
	for _, formatter := range suite.Format {
		examine("format", formatter.Run)
	}
	if len(suite.Checks) == 0 {
		examine("checks", "")
	}
	return found
}

// examineForge reads from the forge, to prove the token. Its trouble is a warning,
// since only shipping needs it.
func (a *App) examineForge(ctx context.Context, cfg config.Config) Finding {
	at, err := a.repo.Position(ctx)
	if err != nil {
		return findingOf("forge", Warning, err)
	}
	r, err := a.connect(ctx, cfg, at.Branch, true)
	switch {
	case err != nil:
		return findingOf("forge", Warning, err)
	case r.Forge == nil:
		return Finding{Subject: "forge", State: Absent, Text: cmp.Or(r.NoForge, "the repository has no remote")}
	}
	if _, err := r.Forge.FindPull(ctx, cmp.Or(at.Branch, "main")); err != nil {
		return Finding{Subject: "forge", State: Warning, Text: a.masker.String(err.Error()), Remedy: r.Login}
	}
	return Finding{Subject: "forge", State: OK, Text: fmt.Sprintf("the token can read the pull requests of %s", r.Base.Name)}
}

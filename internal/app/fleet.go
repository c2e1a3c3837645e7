package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/fleet"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/turn"
)

// How a run uses a fleet.

// workers is a fleet, with the prices of the user's own configuration for turns
// that come back without a cost.
type workers struct {
	*fleet.Coordinator
	agents map[string]config.Agent
}

func (w workers) Turn(ctx context.Context, req turn.Request, save func(turn.Progress)) (turn.Result, error) {
	res, err := w.Coordinator.Turn(ctx, req, save)
	res.Usage = priced(res.Usage, w.agents[req.Agent].Prices, req.Model)
	return res, err
}

func (a *App) fleetURL(ctx context.Context, f config.Fleet) (string, error) {
	url, err := a.repo.Address(ctx, f.Remote)
	if err == nil && url == "" {
		err = fault.New("the fleet works through the remote %s, which this repository does not have", f.Remote).
			Remedy("Add it with `git remote add %s URL`, or give --local.", f.Remote)
	}
	if err == nil && !strings.Contains(url, ":") && !filepath.IsAbs(url) { // a worker knows it by its whole path
		url = filepath.Join(a.repo.Root, url)
	}
	return url, err
}

func callsOf(r *journal.Run) string { return filepath.Join(r.Dir(), "calls") }

func (a *App) coordinator(ctx context.Context, r *journal.Run, f config.Fleet, warn func(journal.Event)) (*fleet.Coordinator, error) {
	url, err := a.fleetURL(ctx, f)
	if err != nil {
		return nil, err
	}
	id, err := a.journal.ID()
	if err != nil {
		return nil, err
	}
	return fleet.Connect(ctx, fleet.Options{
		Address: f.Temporal, Remote: f.Remote, URL: url, Run: r.ID, Scope: fmt.Sprintf("fleet-%s-%d", id, r.Number),
		Repo: a.repo, Verdicts: a.journal, LogDir: r.LogDir(), CallDir: callsOf(r),
		Stored: func(step, commit string) bool {
			stored, err := r.Step(step, commit)
			return err == nil && !stored.Finished.IsZero()
		},
		Warn: func(step, line string) {
			warn(journal.Event{At: time.Now(), Subject: step, Level: journal.Warn, Text: a.masker.String(line)})
		},
	})
}

// leaveFleet is also for a job with no fleet, whose run may have had one before --local.
func (j *Job) leaveFleet(ctx context.Context, end journal.Standing) error {
	var err error
	switch {
	case end.State != journal.Done:
	case j.fleet != nil:
		err = withdraw(ctx, j.fleet, j.run)
	default:
		err = j.app.dismiss(ctx, j.run)
	}
	if err != nil { // which leaves the work no less done
		j.say(journal.Warn, "%v", err)
	}
	if j.fleet == nil {
		return nil
	}
	return errors.Join(j.run.Write(), j.fleet.Close())
}

// dismiss ends what a killed process of a locked run has left with workers.
func (a *App) dismiss(ctx context.Context, r *journal.Run) error {
	if _, err := os.Stat(callsOf(r)); err != nil {
		return nil //nolint:nilerr // it has used no fleet
	}
	s, err := readSettings(r)
	if err != nil || s.Config.Fleet == (config.Fleet{}) {
		return err
	}
	var showing sync.Mutex // calls are stopped side by side
	c, err := a.coordinator(ctx, r, s.Config.Fleet, func(event journal.Event) {
		showing.Lock()
		defer showing.Unlock()
		r.Add(event)
		a.Progress(event)
	})
	if err != nil {
		return err
	}
	return errors.Join(withdraw(ctx, c, r), r.Write(), c.Close())
}

// withdraw leaves workers their workspaces, and so their conversations, while the
// run may go on: a team that is stopped, or a failed run that was only verified.
func withdraw(ctx context.Context, c *fleet.Coordinator, r *journal.Run) error {
	ended, err := hasEnded(r)
	if err != nil {
		return err
	}
	if !ended {
		return c.Recall(ctx)
	}
	return c.Dismiss(ctx)
}

func (a *App) examineFleet(ctx context.Context, c cast) Finding {
	f := c.cfg.Fleet
	url, err := a.fleetURL(ctx, f)
	if err == nil {
		err = a.repo.RequirePush(ctx, f.Remote)
	}
	if err != nil {
		return findingOf("fleet", Problem, err)
	}
	offers, err := fleet.Workers(ctx, f.Temporal, url)
	if err != nil {
		return Finding{Subject: "fleet", State: Problem, Text: fmt.Sprintf("Temporal at %s: %v", f.Temporal, err), Remedy: fleet.Remedy}
	}
	var names, served, lacking []string
	jobs := 0
	for _, offer := range offers {
		names, served, jobs = append(names, offer.Name), append(served, offer.Agents...), jobs+offer.Jobs
	}
	for _, spec := range allRoles() {
		if p := c.player(spec); !p.Skip && !slices.Contains(served, p.Agent) {
			lacking = text.Union(lacking, []string{p.Agent})
		}
	}
	if len(lacking) > 0 {
		return Finding{Subject: "fleet", State: Problem, Text: fmt.Sprintf("no worker serves %s with %s", fleet.Repository(url), strings.Join(lacking, ", ")),
			Remedy: fmt.Sprintf("Start one with `tewake worker --temporal %s --remote URL`.", f.Temporal)}
	}
	return Finding{Subject: "fleet", State: OK, Text: fmt.Sprintf("%s with %s in all: %s", text.Count(len(offers), "worker"), text.Count(jobs, "job"), text.Some(names))}
}

package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/release"
)

// ReleaseOptions is what the flags of ship and team say.
type ReleaseOptions = release.Options

// Ship returns the job of shipping what a run has landed. Shipping that has
// stopped goes on, unless it had other options.
func (a *App) Ship(ctx context.Context, ref string, opts Options) (*Job, error) {
	r, stages, err := a.continuable(ref, opts)
	if err != nil {
		return nil, err
	}
	if _, ok := standingTeam(stages); ok {
		return nil, fault.New("%s has a team, which ships its work itself", r.ID).Remedy("Let it go on with `tewake resume %d`.", r.Number)
	}
	if opts.Then, err = follow(shipCommand, opts.Then); err != nil {
		return nil, err
	}
	return a.ship(ctx, r, opts)
}

func (a *App) ship(ctx context.Context, r *journal.Run, opts Options) (*Job, error) {
	p, err := readPins(r)
	if err != nil {
		return nil, err
	}
	commands := slices.Concat([]string{shipCommand}, opts.Then)
	if err := a.fitFor(ctx, r, commands); err != nil {
		return nil, err
	}
	same := p.request.Release == opts.Release
	p.request.Release = opts.Release
	return a.continuation(ctx, r, p, opts, commands, goingOn(commands, func(journal.Stage) bool { return same }))
}

func delivers(commands []string) bool {
	return slices.Contains(commands, shipCommand) || slices.Contains(commands, teamCommand)
}

// readyToDeliver makes sure, before any token is spent, that the job's work has
// somewhere to go.
func (j *Job) readyToDeliver(ctx context.Context) (err error) {
	opts, teams := j.request.Release, slices.Contains(j.commands, teamCommand)
	if !delivers(j.commands) {
		return nil
	}
	for flag, name := range map[string]string{"--branch": opts.Branch, "--base": opts.Base} {
		if name != "" && !j.app.repo.ValidBranch(ctx, name) {
			return fault.New("%s: %q cannot name a branch", flag, name).Remedy("Give a name such as feat/user-auth.")
		}
	}
	if teams && (opts.NoPR || opts.NoPush) {
		return fault.New("a team works on a pull request, which --no-pr and --no-push leave out").Remedy("Drop the flag, or the team.")
	}
	j.remote, err = j.app.connect(ctx, j.cast.cfg, j.request.From.Branch, !opts.NoPR && !opts.NoPush)
	return err
}

func (j *Job) releaseRequest() release.Request {
	req := j.request
	given := req.Tasks
	if j.run.Workflow == planCommand { // a model wrote them
		given = nil
	}
	return release.Request{
		Options: req.Release, From: req.From, Title: text.Line(j.run.Title, 120), Text: req.Text,
		Plan: cmp.Or(j.document, req.PlanText), PlanFile: req.PlanFile, Language: j.cast.cfg.Language,
		Closes: req.Issue, Implements: req.Implements, Tasks: j.tasks, GivenTasks: given, Documents: req.Documents.Files,
		Staged: req.Staged,
	}
}

package app

import (
	"context"
	"errors"
	"strings"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
)

// ready clears up after a process that was killed, makes the branch, and says
// what is about to happen.
func (j *Job) ready(ctx context.Context) error {
	repo, r := j.app.repo, j.run
	if err := j.app.tidy(r); err != nil {
		return err
	}
	if err := repo.Pin(ctx, r.ID, r.Base); err != nil {
		return err
	}
	if r.Branch != "" && j.commit == r.Base {
		if err := repo.MoveBranch(ctx, r.Branch, "", r.Base, "tewake: start "+r.ID); err != nil && !errors.Is(err, git.ErrMoved) {
			return err
		}
	}
	if len(j.commands) == 0 || j.commands[0] == disbandCommand {
		return nil
	}
	preview, err := j.Preview(ctx)
	if err != nil {
		return err
	}
	var agents []string
	for _, role := range preview.Roles {
		if !role.Skipped {
			agents = append(agents, role.Agent)
		}
	}
	commands, with := strings.Join(j.commands, ", then "), strings.Join(text.Union(agents), " and ")
	if r.Branch == "" {
		j.say(journal.Info, "%s, as %s, with %s", commands, r.ID, with)
	} else {
		j.say(journal.Info, "%s, on the branch %s, with %s", commands, r.Branch, with)
		j.sayChecks(preview)
	}
	if sandbox := j.confinement.finding(); sandbox.State != OK && j.confinement.unanswered() == nil {
		j.say(journal.Warn, "sandbox: %s", sandbox.Text)
	}
	for _, note := range j.notes {
		j.say(journal.Warn, "%s", note)
	}
	return nil
}

func (j *Job) sayChecks(preview Preview) {
	for _, line := range preview.Setup {
		j.say(journal.Info, "setup: %s", line)
	}
	for _, c := range preview.Checks {
		if c.Run == "" {
			j.say(journal.Warn, "check %s: unconfigured", c.Name)
		} else {
			j.say(journal.Info, "check %s: %s", c.Name, c.Run)
		}
	}
	for _, formatter := range preview.Format {
		j.say(journal.Info, "format: %s", formatter.Run)
	}
	if len(preview.Checks) == 0 {
		j.say(journal.Warn, "no check is configured")
	}
}

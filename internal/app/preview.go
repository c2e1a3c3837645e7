package app

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/design"
)

// Preview is what a job would do: the output of --dry-run. Its slices are never nil.
type Preview struct {
	Commands []string          `json:"commands"`
	Roles    []CastRole        `json:"roles"`
	Setup    []string          `json:"setup"`
	Checks   []check.Spec      `json:"checks"`
	Format   []check.Formatter `json:"format"`
	// Waves is empty while there is no plan.
	Waves [][]planfile.Task `json:"waves"`
	Turns Turns             `json:"turns"`
	Jobs  int               `json:"jobs"`
	Notes []string          `json:"notes"`
}

// CastRole is a role and who would play it.
type CastRole struct {
	Name    string    `json:"name"`
	Tier    role.Tier `json:"tier"`
	Agent   string    `json:"agent"`
	Model   string    `json:"model"`
	Skipped bool      `json:"skipped"`
	// Fallback is an agent and perhaps a model.
	Fallback string `json:"fallback,omitempty"`
}

func castRole(r role.Spec, p engine.Player) CastRole {
	c := CastRole{Name: r.Name, Tier: r.Tier, Agent: p.Agent, Model: p.Model, Skipped: p.Skip}
	if p.Fallback != nil {
		c.Fallback = strings.TrimSpace(p.Fallback.Agent + " " + p.Fallback.Model)
	}
	return c
}

// Turns counts the turns of a job, leaving out follow-ups and what the user asks
// for on the way. With no plan yet, Least is for one task and Most is the budget.
type Turns struct {
	Least  int `json:"least"`
	Most   int `json:"most"`
	Budget int `json:"budget"`
}

// Preview works out what the job would do. It starts nothing.
func (j *Job) Preview(ctx context.Context) (Preview, error) {
	cfg := j.cast.cfg
	p := Preview{Commands: listOf(j.commands), Roles: []CastRole{}, Jobs: cfg.Jobs, Notes: listOf(j.notes), Turns: Turns{Budget: cfg.Budget.Turns}}
	tasks := j.request.Tasks
	if j.run != nil {
		stored, err := j.run.Tasks()
		if err != nil {
			return p, err
		}
		if len(stored) > 0 {
			tasks = nil
		}
		for _, t := range stored {
			t.Done = t.State == journal.TaskDone || t.State == journal.TaskSkipped
			tasks = append(tasks, t.Task)
		}
	}
	suite, err := j.suite(ctx)
	if err != nil {
		return p, err
	}
	p.Setup, p.Checks, p.Waves = listOf(suite.Setup), listOf(suite.Checks), [][]planfile.Task{}
	p.Format = listOf(suite.Format)
	if missing, ok := errors.AsType[*fault.Input](j.requirePrograms(ctx)); ok {
		p.Notes = append(p.Notes, missing.Error())
	}

	building := slices.Contains(j.commands, runCommand) || slices.Contains(j.commands, teamCommand) && !j.request.Built
	if building {
		p.Waves = listOf(planfile.Waves(tasks))
	}
	if building && !j.request.Built { // a team takes one step at a time
		p.Waves = slices.AppendSeq([][]planfile.Task{}, slices.Chunk(slices.Concat(p.Waves...), 1))
	}
	if slices.Contains(j.commands, designCommand) { // which runs no check
		p.Setup, p.Checks, p.Waves = []string{}, []check.Spec{}, planfile.Waves(design.Tasks(j.request.Design.Mode))
		p.Format = []check.Formatter{}
	}
	request := j.request
	request.Tasks = tasks
	for _, share := range outline(request, j.commands) {
		player := j.cast.player(share.Role)
		if cast := castRole(share.Role, player); !slices.Contains(p.Roles, cast) {
			p.Roles = append(p.Roles, cast)
		}
		times := 1
		if player.Skip {
			times = 0
		} else if share.PerTask && len(tasks) > 0 {
			times = len(slices.Concat(p.Waves...))
		}
		p.Turns.Least += times * share.Least
		p.Turns.Most += times * share.Most
	}
	if building && len(tasks) == 0 {
		p.Turns.Most = max(p.Turns.Least, p.Turns.Budget)
	}
	return p, nil
}

func listOf[T any](items []T) []T { return append([]T{}, items...) }

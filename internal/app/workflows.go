package app

import (
	"slices"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/design"
	"github.com/tewake/tewake/internal/workflow/plan"
	"github.com/tewake/tewake/internal/workflow/run"
	"github.com/tewake/tewake/internal/workflow/ship"
	"github.com/tewake/tewake/internal/workflow/steps"
	"github.com/tewake/tewake/internal/workflow/team"
)

// The commands that can be stages of a run, in the order that --then allows.
const (
	planCommand   = "plan"
	runCommand    = "run"
	verifyCommand = "verify"
	applyCommand  = "apply"
	shipCommand   = "ship"
	teamCommand   = journal.TeamCommand

	syncCommand    = "sync"    // which is followed as run is
	designCommand  = "design"  // which stands alone
	disbandCommand = "disband" // which only the user's own word starts
)

var commandOrder = []string{planCommand, runCommand, verifyCommand, applyCommand, shipCommand, teamCommand}

// workflow is a command that the engine carries out.
type workflow struct {
	outline func(request) []steps.Share
	carry   func(*Job, *engine.Scope)
}

var workflows = map[string]workflow{
	planCommand: {
		func(req request) []steps.Share { return plan.Outline(req.Plan) },
		func(j *Job, s *engine.Scope) { plan.Plan(s, j.request.Text, j.request.Plan, j.cast.cfg.Language) },
	},
	designCommand: {
		func(req request) []steps.Share { return design.Outline(req.Design) },
		func(j *Job, s *engine.Scope) { design.Design(s, j.request.Text, j.request.Design, j.cast.cfg.Language) },
	},
	runCommand: {
		func(req request) []steps.Share { return run.Outline(req.Request) },
		func(j *Job, s *engine.Scope) { run.Run(s, j.request.Request, j.cast.cfg.Language) },
	},
	verifyCommand: {
		func(request) []steps.Share { return steps.VerifyOutline() },
		func(j *Job, s *engine.Scope) {
			if len(j.unbuilt) > 0 {
				s.Say(journal.Warn, "verifying what has landed, which lacks: %s", text.Some(j.unbuilt))
			}
			steps.Verify(s, j.request.Text, j.request.PlanText, j.cast.cfg.Language)
		},
	},
	syncCommand: {
		func(request) []steps.Share { return ship.SyncOutline() },
		func(j *Job, s *engine.Scope) { ship.Sync(s, j.releaseRequest(), j.request.Sync) },
	},
	shipCommand: {
		func(req request) []steps.Share { return ship.Outline(req.Release) },
		func(j *Job, s *engine.Scope) {
			req := j.releaseRequest()
			req.Unbuilt = j.unbuilt
			ship.Ship(s, req)
		},
	},
	teamCommand: {
		func(req request) []steps.Share {
			if req.Built {
				return team.Outline(false)
			}
			return append(run.PrepareOutline(req.Request), team.Outline(true)...)
		},
		(*Job).stand,
	},
	disbandCommand: {
		func(request) []steps.Share { return team.DisbandOutline() },
		func(j *Job, s *engine.Scope) { team.Disband(s, j.teamRequest()) },
	},
}

// outline returns the roles that the commands call for.
func outline(req request, commands []string) (shares []steps.Share) {
	for _, name := range commands {
		if w, ok := workflows[name]; ok {
			shares = append(shares, w.outline(req)...)
		}
	}
	return shares
}

func knownNames() (names config.Names) {
	for _, b := range builtIn {
		names.Agents = append(names.Agents, b.name)
	}
	for _, r := range allRoles() {
		if names.Roles = append(names.Roles, r.Name); r.Essential {
			names.Required = append(names.Required, r.Name)
		}
	}
	return names
}

// allRoles returns each role of every workflow once, with the most access that it has.
func allRoles() (roles []role.Spec) {
	for _, share := range outline(request{}, append(commandOrder, designCommand)) {
		if i := slices.IndexFunc(roles, func(r role.Spec) bool { return r.Name == share.Role.Name }); i < 0 {
			roles = append(roles, share.Role)
		} else if share.Role.Access == role.Write && roles[i].Access != role.Write {
			roles[i] = share.Role
		}
	}
	return roles
}

// builds reports whether a stage of that command can be the one that builds a plan.
func builds(command string) bool { return command == runCommand || command == teamCommand }

package app

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/plan"
	"github.com/tewake/tewake/internal/workflow/run"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// The commands that can be stages of a run, in the order that --then allows.
const (
	planCommand   = "plan"
	runCommand    = "run"
	verifyCommand = "verify"
	applyCommand  = "apply"
)

var commandOrder = []string{planCommand, runCommand, verifyCommand, applyCommand}

// workflow is a command that the engine carries out.
type workflow struct {
	outline func(request) []steps.Share
	carry   func(s *engine.Scope, req request, language string)
}

var workflows = map[string]workflow{
	planCommand: {
		func(req request) []steps.Share { return plan.Outline(req.Plan) },
		func(s *engine.Scope, req request, language string) { plan.Plan(s, req.Text, req.Plan, language) },
	},
	runCommand: {
		func(req request) []steps.Share { return run.Outline(req.Request) },
		func(s *engine.Scope, req request, language string) { run.Run(s, req.Request, language) },
	},
	verifyCommand: {
		func(request) []steps.Share { return steps.VerifyOutline() },
		func(s *engine.Scope, req request, language string) { steps.Verify(s, req.Text, req.PlanText, language) },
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
	for _, share := range outline(request{}, commandOrder) {
		if i := slices.IndexFunc(roles, func(r role.Spec) bool { return r.Name == share.Role.Name }); i < 0 {
			roles = append(roles, share.Role)
		} else if share.Role.Access == role.Write {
			roles[i] = share.Role
		}
	}
	return roles
}

// checkThen makes sure that each of next can follow the one before.
func checkThen(command string, next []string) error {
	for _, name := range next {
		later := commandOrder[slices.Index(commandOrder, command)+1:]
		if len(later) == 0 {
			return fault.New("--then: nothing can follow %s", command).Remedy("Put %s last.", command)
		}
		if command == planCommand && name != runCommand {
			return fault.New("--then: %q cannot follow %s", name, command).Remedy("Begin with run, as in --then run,verify.")
		}
		if !slices.Contains(later, name) {
			return fault.New("--then: %q cannot follow %s", name, command).Remedy("Choose from %s, in that order.", strings.Join(later, ","))
		}
		command = name
	}
	return nil
}

// scopeOf returns the key of a stage's outermost scope: none for the first,
// then verify, verify-2 and so on.
func scopeOf(stage journal.Stage, all []journal.Stage) string {
	if stage.Seq == 1 {
		return ""
	}
	n := 1
	for _, other := range all {
		if other.Seq < stage.Seq && other.Command == stage.Command {
			n++
		}
	}
	if n == 1 {
		return stage.Command
	}
	return fmt.Sprintf("%s-%d", stage.Command, n)
}

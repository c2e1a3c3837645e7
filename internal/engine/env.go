package engine

import (
	"context"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/redact"
	"github.com/tewake/tewake/internal/remote"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/turn"
)

// Env is what a stage of a run is carried out with. Whatever a step takes from
// it is part of that step's outcome, so it may differ from resume to resume.
type Env struct {
	Run   *journal.Run // locked by the caller
	Stage journal.Stage
	// Scope is the key of the stage's outermost scope. No two stages share one.
	Scope string
	// WithLanding is stored before each move of the branch, so that no crash parts the two.
	WithLanding []journal.Entry

	Repo      *git.Repo
	Executor  Executor
	Fleet     Fleet // nil if the Executor is this machine
	Local     Local
	Remote    *remote.Remote // for a stage that delivers
	Masker    *redact.Masker
	Config    config.Config
	Cast      func(role.Spec) Player
	Reference Reference
	// Installed reports whether a check will find a program.
	Installed func(program string) bool
	// TestCommand is the user's answer to the question no_checks, from any run.
	TestCommand string
	// NoSandbox is nil unless the question no_sandbox must be asked.
	NoSandbox *NoSandbox
	// FleetPush is nil unless the question push must be asked for a fleet.
	FleetPush *FleetPush

	// TakenIn is for the workers of a run that began with --dirty. turn.Preparation documents it.
	TakenIn *turn.Range

	// Yes takes each question's default.
	Yes bool
	// Watch keeps the process while the run is on standby.
	Watch bool

	// Progress is called with each new event, never concurrently.
	Progress func(journal.Event)
	// Waiting, if set, is called when nothing can go on but the process stays.
	Waiting func(journal.Standing)
	// Prompt, if set, is called when nothing can go on without an answer. It
	// posts one to the inbox, or reports that the person will not give one now.
	// It must return once ctx is done.
	Prompt func(ctx context.Context, q journal.Question) (answered bool)
}

// Executor carries out turns and checks. *turn.Local documents the methods.
type Executor interface {
	Turn(ctx context.Context, req turn.Request, save func(turn.Progress)) (turn.Result, error)
	Check(ctx context.Context, req turn.CheckRequest) (turn.CheckResult, error)
	Release(holder string) error
}

// Fleet is an Executor's other machines. *fleet.Coordinator documents the methods.
type Fleet interface {
	Jobs() int
	Obstacle() string
}

// Local is what must happen on the user's own machine. *turn.Local documents the methods.
type Local interface {
	Commit(ctx context.Context, req turn.CommitRequest) (turn.Committed, error)
	Generate(ctx context.Context, req turn.GenerateRequest) (turn.Generated, error)
}

// Player is who plays a role.
type Player struct {
	Agent, Model string
	Tools        []string
	Login        string // the command that logs the agent in, if known
	Skip         bool
	// Instructions, if set, take the place of the role's own.
	Instructions string
	// Fallback, if set, plays while the agent is at a limit or out of reach.
	Fallback *Player
}

// Reference is material that every turn of a run gets.
type Reference struct {
	Prompt string
	Files  []File
}

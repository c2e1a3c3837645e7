// Package demo holds the sample project of `tewake demo`, and a scripted agent
// that does a few jobs on it.
package demo

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/git"
)

// The jobs.
const (
	Request  = "Add temperature and weight conversions, and a list command that names every conversion."
	Plan     = "plan.md" // the same, for a team
	Brief    = "An app for booking the office's six meeting rooms, so that no room is ever booked twice."
	Stack    = "backend=Go,database=PostgreSQL"
	Feedback = "A weight cannot be negative, so refuse that. And why are there no decimals?"
)

// Agent is the scripted agent's name.
const Agent = "scripted"

// RealIntro is what a demo says first if its agent is not the scripted one.
const RealIntro = `This is tewake on a small sample project, with a real agent at its usual cost.`

// Label stands in a view of a demo with the scripted agent.
const Label = "Demo with a scripted agent: no model is called, and the mistakes are planned."

const scripted = `This is tewake's real engine with a scripted agent: no model is called, and the
agent's mistakes are planned. `

// Scene is one demo.
type Scene struct {
	Intro string // with the scripted agent
	Job   string

	project, firstCommit string
}

// The demos.
var (
	Run = Scene{
		Intro: scripted + `The checks, the git work and the merge are real.
Watch two tasks run at once. One fails a test, the other a review, and then
they conflict.`,
		Job: "Request: " + Request, project: "units", firstCommit: "Convert kilometres to miles",
	}
	Team = Scene{
		Intro: scripted + `The checks and the commits are real. There is no
forge, so the checks stand in for CI. Watch a team build a plan step by step,
take feedback, and disband.`,
		Job: "$ tewake team " + Plan, project: Run.project, firstCommit: Run.firstCommit,
	}
	Design = Scene{
		Intro: scripted + `The checker, the blackboard and the gate are real.
Watch three waves write a design. The gate finds two faults, one by code and one
by its reviewer, and sends each back to its owner. The demo approves for you.`,
		Job: "Brief: " + Brief, project: "rooms", firstCommit: "Begin",
	}
)

//go:embed sample
var samples embed.FS

// Create makes the sample repository inside a new temporary folder, and returns
// its path. player is the command that calls Play.
func (s Scene) Create(ctx context.Context, player []string) (string, error) {
	parent, err := os.MkdirTemp("", "tewake-demo-")
	if err != nil {
		return "", fmt.Errorf("make the sample project: %w", err)
	}
	project := filepath.Join(parent, s.project)
	if err := write(project, player); err != nil {
		return "", fmt.Errorf("make the sample project: %w", err)
	}
	for _, args := range [][]string{
		{"init", "--quiet", "--initial-branch=main", "--template="},
		{"config", "user.name", "tewake demo"},
		{"config", "user.email", "demo@tewake.invalid"},
		{"config", "core.autocrlf", "false"},
		{"add", "--all", "--force"},
		{"-c", "core.hooksPath=/dev/null", "commit", "--quiet", "--no-gpg-sign", "--message=" + s.firstCommit},
	} {
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir, cmd.Env = project, git.Environ()
		if out, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("make the sample project: git %s: %w: %s", args[0], err, out)
		}
	}
	return project, nil
}

func write(project string, player []string) error {
	files, err := fs.Sub(samples, "sample/"+filepath.Base(project))
	if err != nil {
		return err
	}
	if err := os.CopyFS(project, files); err != nil {
		return err
	}
	settings, err := fs.ReadFile(files, config.FileName)
	if err != nil {
		return err
	}
	command, err := json.Marshal(player)
	if err != nil {
		return err
	}
	settings = fmt.Appendf(settings, "agents:\n  %s: {command: %s}\n", Agent, command)
	return os.WriteFile(filepath.Join(project, config.FileName), settings, 0o666)
}

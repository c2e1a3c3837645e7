// Package demo holds the sample project of `tewake demo`, and a scripted agent
// that does one job on it.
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

// Request is the job.
const Request = "Add temperature and weight conversions, and a list command that names every conversion."

// Agent is the scripted agent's name.
const Agent = "scripted"

// What the demo says first.
const (
	ScriptedIntro = `This is tewake's real engine with a scripted agent: no model is called, and the
agent's mistakes are planned. The checks, the git work and the merge are real.
Watch two tasks run at once. One fails a test, the other a review, and then
they conflict.`
	RealIntro = `This is tewake on a small sample project, with a real agent at its usual cost.`
)

//go:embed sample
var sample embed.FS

// Create makes the sample repository inside a new temporary folder, and returns
// its path. player is the command that calls Play.
func Create(ctx context.Context, player []string) (string, error) {
	parent, err := os.MkdirTemp("", "tewake-demo-")
	if err != nil {
		return "", fmt.Errorf("make the sample project: %w", err)
	}
	project := filepath.Join(parent, "units")
	if err := write(project, player); err != nil {
		return "", fmt.Errorf("make the sample project: %w", err)
	}
	for _, args := range [][]string{
		{"init", "--quiet", "--initial-branch=main", "--template="},
		{"config", "user.name", "tewake demo"},
		{"config", "user.email", "demo@tewake.invalid"},
		{"config", "core.autocrlf", "false"},
		{"add", "--all", "--force"},
		{"-c", "core.hooksPath=/dev/null", "commit", "--quiet", "--no-gpg-sign", "--message=Convert kilometres to miles"},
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
	files, err := fs.Sub(sample, "sample")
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

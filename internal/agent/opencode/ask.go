package opencode

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/charmbracelet/x/ansi"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/proc"
)

// ask runs a command of OpenCode's that calls no model, and decodes the JSON
// that it prints. Nothing of it enters the transcript.
func ask[T any](ctx context.Context, req agent.Request, args ...string) (T, error) {
	env := req.Env
	if proc.Getenv(env, contentVar) == "" {
		// With it unset, OpenCode creates a settings file for a user who has none.
		env = append(proc.Without(env, contentVar), contentVar+"={}")
	}
	req.Transcript = nil
	var (
		printed answer
		value   T
	)
	exit, err := stream.Run(ctx, req, stream.Process{Args: append([]string{program}, args...), Env: env}, &printed)
	if err != nil {
		return value, err
	}
	if exit.Stderr = ansi.Strip(exit.Stderr); exit.Code != 0 {
		return value, exit.Crash()
	}
	if err := json.NewDecoder(&printed.text).Decode(&value); err != nil {
		return value, stream.Fail(agent.Crash, "cannot read what `%s %s %s` printed: %v", program, args[0], args[1], err)
	}
	return value, nil
}

// answer collects an indented JSON value. Plugins may print before it.
type answer struct{ text bytes.Buffer }

func (a *answer) Line(line []byte) *agent.Failure {
	if first := string(line); a.text.Len() > 0 || first == "{" || first == "[" || first == "[]" {
		a.text.Write(line)
	}
	return nil
}

func (a *answer) Done() bool { return json.Valid(a.text.Bytes()) }

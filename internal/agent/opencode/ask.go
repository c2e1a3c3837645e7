package opencode

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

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
	// It exits without waiting for a full pipe, so it must print to a file.
	printed := answer[T]{file: filepath.Join(req.Scratch, args[0]+".json")}
	process := stream.Process{
		Name: program, Env: env,
		Args: append([]string{"/bin/sh", "-c", `exec "$@" >"$0"`, printed.file, program}, args...),
	}
	exit, err := stream.Run(ctx, req, process, printed)
	// Of the processes that create or upgrade its database at once, all but one may fail.
	for again := 3; again > 0 && err == nil && exit.Code != 0 && strings.Contains(exit.Stderr, "Unexpected error"); again-- {
		exit, err = stream.Run(ctx, req, process, printed)
	}
	value, readErr := printed.read()
	switch exit.Stderr = ansi.Strip(exit.Stderr); {
	case err != nil:
		return value, err
	case exit.Code != 0:
		return value, exit.Crash()
	case readErr != nil:
		return value, stream.Fail(agent.Crash, "cannot read what `%s %s %s` printed: %v", program, args[0], args[1], readErr)
	}
	return value, nil
}

// answer is a file that ends in an indented JSON value. Plugins may print before it.
type answer[T any] struct{ file string }

func (a answer[T]) read() (value T, err error) {
	text, err := os.ReadFile(a.file)
	if err != nil {
		return value, err
	}
	for line := range bytes.Lines(text) {
		if first := string(line); first == "{\n" || first == "[\n" || first == "[]\n" {
			err = json.NewDecoder(bytes.NewReader(text)).Decode(&value)
			return value, err
		}
		text = text[len(line):]
	}
	return value, errors.New("it has no JSON")
}

func (answer[T]) Line([]byte) *agent.Failure { return nil }

func (a answer[T]) Done() bool {
	_, err := a.read()
	return err == nil
}

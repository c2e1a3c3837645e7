package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/designdoc"
)

// scriptedAgent is a strict command agent. For a turn it runs the first of
// these that $WORK/parts has, with sh and in the workspace:
//
//	ROLE.TASK.ATTEMPT   ROLE.TASK   ROLE
//
// What the part prints is the result, or the whole reply if it has "result" or
// "error"; nothing means approval. A role that produces something must have a
// part, and every part must be played.
//
// Each turn adds "STEP CONVERSATION" to $WORK/turns, and leaves its request in
// $WORK/requests, named by its step with dots for slashes: as it came in
// NAME.json, and its prompt followed by its input files in NAME.
func scriptedAgent() {
	if err := play(os.Getenv("WORK")); err != nil {
		// If tewake was killed, perhaps before it had sent the request, SIGPIPE ends this process here.
		fmt.Fprintln(os.Stderr, "scripted agent:", err)
		_ = appendLine(filepath.Join(os.Getenv("WORK"), "complaints"), err.Error()) // stderr has it too
		os.Exit(1)
	}
}

// prelude is what every part can call.
const prelude = `
await() { n=0; until [ -e "$WORK/$1" ]; do [ $((n += 1)) -lt 3000 ] || exit 9; sleep 0.02; done; }
signal() { : >"$WORK/$1"; }
first() { [ ! -e "$WORK/first.$1" ] && signal "first.$1"; }
edit() { sed "$1" "$2" >"$2.new"; mv "$2.new" "$2"; }
`

type request struct {
	Step, Role, Prompt, Inputs, Conversation string
	Task                                     struct{ ID string }
	Attempt                                  int
	Writes                                   []string

	lies bool // its part is to claim what it has not done
}

func play(work string) error {
	raw, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	var req request
	if err := json.Unmarshal(raw, &req); err != nil {
		return err
	}
	if err := req.record(work, raw); err != nil {
		return err
	}
	output, err := req.misbehave(work)
	if exit, ok := err.(*exec.ExitError); ok && exit.ExitCode() == 42 { //nolint:errorlint // a crash on purpose
		os.Exit(42)
	} else if err != nil {
		return fmt.Errorf("%s: %w", req.Step, err)
	}
	if bytes.HasPrefix(output, []byte(`{"result"`)) || bytes.HasPrefix(output, []byte(`{"error"`)) {
		_, err := os.Stdout.Write(output)
		return err
	}
	result := cmp.Or(strings.ReplaceAll(string(output), "\n", " "), `{"summary": "scripted", "verdict": "approve"}`)
	_, err = fmt.Printf(`{"result": %s, "conversation": %q, "usage": {"input_tokens": 100, "output_tokens": 10, "cost_usd": 0.01}}`+"\n",
		result, cmp.Or(req.Conversation, req.Step))
	return err
}

func (r request) record(work string, raw []byte) error {
	seen := []byte(r.Prompt)
	inputs, err := os.ReadDir(r.Inputs)
	if err != nil {
		return err
	}
	for _, input := range inputs {
		content, err := os.ReadFile(filepath.Join(r.Inputs, input.Name()))
		if err != nil {
			return err
		}
		seen = fmt.Appendf(seen, "== %s\n%s\n", input.Name(), content)
	}
	name := filepath.Join(work, "requests", strings.ReplaceAll(r.Step, "/", "."))
	if err := cmp.Or(os.WriteFile(name, seen, 0o666), os.WriteFile(name+".json", raw, 0o666)); err != nil {
		return err
	}
	return appendLine(filepath.Join(work, "turns"), r.Step+" "+cmp.Or(r.Conversation, "new"))
}

func (r request) playPart(work string) ([]byte, error) {
	attempt := strconv.Itoa(r.Attempt)
	for _, name := range []string{r.Role + "." + r.Task.ID + "." + attempt, r.Role + "." + r.Task.ID, r.Role} {
		part, err := os.ReadFile(filepath.Join(work, "parts", name))
		if err != nil {
			continue
		}
		if err := appendLine(filepath.Join(work, "played"), name); err != nil {
			return nil, err
		}
		return r.sh(string(part))
	}
	if len(designdoc.OwnedBy(r.Role)) > 0 {
		if pause, err := time.ParseDuration(os.Getenv("DESIGN_TURN")); err == nil { // for benchmarks
			time.Sleep(pause)
		}
		if r.lies {
			r.Writes = nil
		}
		return r.design()
	}
	if slices.Contains([]string{"planner", "plan-writer", "implementer", "debugger"}, r.Role) {
		return nil, fmt.Errorf("the scenario has no part for the %s", r.Role)
	}
	return nil, nil
}

func (r request) sh(script string) ([]byte, error) {
	cmd := exec.Command("sh", "-ec", prelude+script)
	cmd.Env = append(os.Environ(), "TASK="+r.Task.ID, "ATTEMPT="+strconv.Itoa(r.Attempt), "STEP="+r.Step, "INPUTS="+r.Inputs, "CONVERSATION="+r.Conversation, fmt.Sprint("LIES=", r.lies))
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && signalled(exit) {
		// tewake signals a turn's processes one by one, so this one is about to end too.
		// If it is not, the part was stopped alone, and that is a complaint.
		time.Sleep(10 * time.Second)
	}
	return output, err
}

// signalled reports whether a signal ended the shell, or the command that it was running.
func signalled(exit *exec.ExitError) bool {
	return !exit.Exited() || exit.ExitCode() > 128
}

func appendLine(path, line string) error {
	f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(line + "\n")
	return cmp.Or(err, f.Close())
}

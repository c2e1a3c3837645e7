package gemini

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/role"
)

const (
	homeVar    = "GEMINI_CLI_HOME"
	trustVar   = "GEMINI_CLI_TRUSTED_FOLDERS_PATH"
	sandboxVar = "GEMINI_SANDBOX"
)

// sessionVars tie a process to the Gemini session or the editor that started
// it, which may be the one in which the user started tewake.
var sessionVars = []string{
	"GEMINI_CLI", "GEMINI_CLI_IN_SHELL", "GEMINI_CLI_NESTED_SESSION",
	"GEMINI_CLI_IDE_WORKSPACE_PATH", // would open the user's checkout to the tools
	"GEMINI_CLI_IDE_SERVER_PORT", "GEMINI_CLI_IDE_AUTH_TOKEN", "GEMINI_CLI_IDE_PID",
	"GEMINI_CLI_IDE_SERVER_STDIO_COMMAND", "GEMINI_CLI_IDE_SERVER_STDIO_ARGS",
}

func homeOf(req agent.Request) home {
	users := cmp.Or(proc.Getenv(req.Env, homeVar), proc.Getenv(req.Env, "HOME"))
	return home{own: filepath.Join(req.Scratch, "home"), users: users, policy: req.Sandbox}
}

// launch prepares a turn's home, and returns its process and its warnings.
func launch(req agent.Request) (stream.Process, []string, error) {
	h := homeOf(req)
	if !filepath.IsAbs(h.users) {
		return stream.Process{}, nil, stream.Fail(agent.Crash, "there is no home to find the login in: set HOME or %s to a full path", homeVar)
	}
	rules, warnings := policyFor(req)
	command, err := furnish(h, req, rules)
	if err != nil {
		return stream.Process{}, nil, err
	}
	env := stream.DirectLoopback(proc.Without(req.Env, append([]string{homeVar, trustVar}, sessionVars...)...))
	env = append(env, homeVar+"="+h.own, "GEMINI_DEBUG_LOG_FILE="+debugLog(req),
		// Behind a parent that passes signals on, it would get TERM twice and print no usage.
		"GEMINI_CLI_NO_RELAUNCH=true",
		// Without a login, it would read from the prompt whether to open a browser.
		"NO_BROWSER=true")
	if req.Sandbox.Confines() { // Gemini's own cannot start inside tewake's
		env = append(proc.Without(env, sandboxVar), sandboxVar+"=false")
	}
	return stream.Process{Args: arguments(req, h), Env: env, Stdin: command + "\n\n" + req.Prompt}, warnings, nil
}

// furnish fills the turn's home, and returns the command that opens its prompt.
func furnish(h home, req agent.Request, rules policy) (command string, err error) {
	endpoint, err := req.Submit()
	if err != nil {
		return "", err
	}
	settings, err := settingsFor(req, h, endpoint)
	if err != nil {
		return "", err
	}
	trust, err := trustFor(req, cmp.Or(proc.Getenv(req.Env, trustVar), h.usersPath(trustFile)))
	if err != nil {
		return "", err
	}
	if err := errors.Join(os.RemoveAll(h.own), os.RemoveAll(debugLog(req))); err != nil {
		return "", err
	}
	system := req.System
	if req.Sandbox.Confines() && req.Access == role.Write {
		system += "\n\n" + buildFilesNote
	}
	command, err = h.writeCommand()
	if err := errors.Join(err, h.writeInstructions(system), encode(h, settingsFile, json.Marshal, settings),
		encode(h, trustFile, json.Marshal, trust), h.write(hooksFile, []byte("{}")),
		encode(h, policyFile, toml.Marshal, rules)); err != nil {
		return "", err
	}
	return command, h.link()
}

func encode[T object | policy](h home, name string, marshal func(any) ([]byte, error), value T) error {
	data, err := marshal(value)
	if err != nil {
		return err
	}
	return h.write(name, data)
}

// arguments is the command line. Values are joined to their flags, so that none
// can be taken for a flag.
func arguments(req agent.Request, h home) []string {
	mode := "default"
	if req.Access == role.Write {
		mode = "auto_edit"
	}
	args := []string{program, "--output-format=stream-json", "--approval-mode=" + mode}
	if req.Model != "" {
		args = append(args, "--model="+req.Model)
	}
	if req.Conversation.ID != "" {
		args = append(args, "--resume="+req.Conversation.ID)
	}
	args = append(args, req.Args...)
	if slices.ContainsFunc(req.Args, func(arg string) bool { return arg == "--policy" || strings.HasPrefix(arg, "--policy=") }) {
		args = append(args, "--policy="+h.path(policyFile)) // the flag replaces the settings' list
	}
	return args
}

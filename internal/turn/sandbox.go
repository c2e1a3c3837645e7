package turn

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/sandbox"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/workspace"
)

// Sandbox is what the processes of a run may do outside their workspaces. The zero
// value confines nothing.
type Sandbox struct {
	// Base holds for every process.
	Base sandbox.Policy
	// Agents holds what each agent gets besides, by its name.
	Agents map[string]sandbox.Policy
	// Logins holds the files with the agents' credentials. Each is hidden from all but its agent.
	Logins []string
	// Keys names the variables that only agents get.
	Keys []string
	// File is where the user can widen the sandbox.
	File string
}

// PolicyFor returns what an agent may do outside its workspace. With no name, it is
// for the project's own commands.
func (s Sandbox) PolicyFor(agent string) sandbox.Policy {
	own := s.Agents[agent]
	policy := s.Base
	policy.Write = slices.Concat(policy.Write, own.Write)
	policy.Read = slices.Concat(policy.Read, own.Read)
	policy.Hide = slices.Clone(policy.Hide)
	for _, login := range s.Logins {
		isOwn := slices.ContainsFunc(own.Write, func(folder string) bool { return sandbox.Contains(folder, login) })
		if !isOwn {
			policy.Hide = append(policy.Hide, login)
		}
	}
	return policy
}

// terminalVariables lead to the programs that hold the user's terminal, through which
// a process could type there.
var terminalVariables = []string{"TMUX", "TMUX_PANE", "STY", "ZELLIJ", "ZELLIJ_SESSION_NAME", "KITTY_LISTEN_ON", "WEZTERM_UNIX_SOCKET", "NVIM"}

// confined returns a command without a program: the folder, the environment and the
// sandbox of a process in ws. agent is empty unless the process is one.
func (l *Local) confined(ctx context.Context, ws *workspace.Workspace, agent string, variables ...string) (proc.Command, error) {
	env, err := Environment(ctx, l.isolator, ws)
	if err != nil {
		return proc.Command{}, err
	}
	temp, err := ws.Temp()
	if err != nil {
		return proc.Command{}, err
	}
	policy := l.Sandbox.PolicyFor(agent)
	policy.Write = slices.Concat(policy.Write, ws.Writable(), []string{temp.Own})
	policy.Read = append(policy.Read, l.Repo.Root, l.Repo.CommonDir, l.Pool.Path(""))
	if main := l.mainCheckout(); main != "" {
		policy.Read = append(policy.Read, main)
	}
	policy.Temp = temp.System
	if policy.Confines() {
		if err := l.tools.prepare(l); err != nil {
			return proc.Command{}, err
		}
		policy = l.tools.policy(policy)
		env = l.tools.env(env, toolchain.Folders{Dir: ws.Dir, Private: ws.Private, Temp: temp.Own})
		env = proc.Without(env, terminalVariables...)
		// pre-commit must write its store, whose programs the user's own commits run unconfined.
		if proc.Getenv(env, "PRE_COMMIT_HOME") == "" {
			env = append(env, "PRE_COMMIT_HOME="+filepath.Join(ws.Private, "pre-commit"))
		}
	}
	// The SSH agent signs with the keys that are hidden.
	if policy.Hides(filepath.Join(os.Getenv("HOME"), ".ssh")) {
		env = proc.Without(env, "SSH_AUTH_SOCK")
	}
	if agent == "" {
		env = proc.Without(env, l.Sandbox.Keys...)
	}
	env = append(proc.Without(env, "TMPDIR"), "TMPDIR="+temp.Own, proc.OwnPathVar+"="+os.Getenv("PATH"))
	return proc.Command{Dir: ws.Dir, Env: append(env, variables...), Sandbox: policy}, nil
}

// denialsIn returns the paths that policy has refused, by the errors in a log from offset on.
func denialsIn(log string, offset int64, policy sandbox.Policy) []sandbox.Denial {
	const mostBytes = 2 << 20
	file, err := os.Open(log)
	if err != nil {
		return nil
	}
	defer file.Close() //nolint:errcheck // only read
	if info, err := file.Stat(); err == nil {
		offset = max(offset, info.Size()-mostBytes)
	}
	output, _ := io.ReadAll(io.NewSectionReader(file, offset, mostBytes)) // what was read is explained
	return policy.Denials(string(output))
}

// explain names each denied path with the setting that would allow it.
func (s Sandbox) explain(denials []sandbox.Denial) []string {
	var lines []string
	for _, denial := range denials {
		what, key := "denied reading", "read"
		if denial.Write {
			what, key = "denied writing", "write"
		} else if denial.Guessed {
			what = "may have denied reading"
		}
		lines = append(lines, fmt.Sprintf("the sandbox %s %s; to allow it, add `sandbox: {%s: [%q]}` to %s",
			what, fromHome(denial.Path), key, fromHome(denial.Allow), fromHome(s.File)))
	}
	return lines
}

// fromHome writes a path in the home folder as the configuration takes it.
func fromHome(path string) string {
	if rest, ok := strings.CutPrefix(path, os.Getenv("HOME")+"/"); ok && os.Getenv("HOME") != "" {
		return "~/" + rest
	}
	return path
}

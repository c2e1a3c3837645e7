package app

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/redact"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/sandbox"
	"github.com/tewake/tewake/internal/submit"
	"github.com/tewake/tewake/internal/text"
)

var versionNumber = regexp.MustCompile(`\d+(\.\d+)+`)

// identify says whether an agent is installed, and in which version.
func (c cast) identify(ctx context.Context, name string, inUse bool) Finding {
	info := c.agents[name].Info()
	f := Finding{Subject: "agent " + name, State: OK}
	path, err := exec.LookPath(info.Program)
	if err != nil {
		return Finding{Subject: f.Subject, State: Absent, Text: "not installed"}
	}
	if f.Text = path; info.Tested != "" { // another program might take --version for work
		ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
		defer cancel()
		cmd := exec.CommandContext(ctx, path, "--version")
		var out bytes.Buffer
		cmd.Env, cmd.Stdout, cmd.WaitDelay = c.environ(), &out, time.Second
		err := cmd.Run()
		switch version, tested := versionNumber.FindString(out.String()), versionNumber.FindString(info.Tested); {
		case err != nil || version == "":
			f.State, f.Text, f.Remedy = Warning, path+" does not tell its version", "Install it again with `"+info.Install+"`."
		case version == tested:
			f.Text = version + ", as tested"
		default:
			f.Text = version + "; tewake was tested with " + tested
		}
	}
	if inUse {
		f.Text += "; in use"
	}
	return f
}

func (c cast) environ() []string { return proc.Without(proc.Environ(), tokenVariables(c.cfg)...) }

var prober = role.Role[role.Account]{Spec: role.Spec{
	Name: "probe", Tier: role.Fast, Access: role.Read,
	Instructions: "This turn only tests the connection. Read nothing and change nothing.",
}}

// probe spends one tiny turn, in an empty repository, on proving an agent's login
// and its way of handing in a result.
func (c cast) probe(ctx context.Context, name string, policy sandbox.Policy) Finding {
	f := Finding{Subject: "probe " + name, State: Problem}
	masker := redact.FromEnv(slices.Concat(os.Environ(), c.cfg.Agents[name].Env.Expand(os.Environ())))
	how, err := c.takeProbe(ctx, name, policy)
	if err == nil {
		f.State, f.Text = OK, "answered "+how
		return f
	}
	f.Text = text.Line(masker.String(err.Error()), 300)
	if failure, ok := errors.AsType[*agent.Failure](err); ok && failure.Kind == agent.Auth {
		f.Remedy = "Log in."
		if login := c.agents[name].Info().Login; login != "" {
			f.Remedy = "Log in with `" + login + "`."
		}
	} else if ok && failure.Kind == agent.Limit {
		f.State, f.Remedy = Warning, "A run would wait for the limit to reset."
	}
	return f
}

func (c cast) takeProbe(ctx context.Context, name string, policy sandbox.Policy) (how string, err error) {
	dir, err := sandbox.MakeTemp("tewake-probe-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a temporary folder
	folder := func(name string) string {
		err = cmp.Or(err, os.Mkdir(filepath.Join(dir, name), 0o700))
		return filepath.Join(dir, name)
	}
	policy.Write, policy.Temp = append(policy.Write, dir), folder("system")
	req := agent.Request{
		Run: "doctor", Step: prober.Name, Role: prober.Name, Access: prober.Access, Tier: prober.Tier, Model: c.playerOf(prober.Spec, name, "").Model,
		System: prober.Instructions, Prompt: `Hand in a result whose summary is "ready", with the submit tool if you have it.`,
		Dir: folder("work"), Inputs: folder("inputs"), Scratch: folder("scratch"),
		Procs: proc.NewOwner(folder("marks")), Env: append(c.environ(), "TMPDIR="+folder("temp")), Sandbox: policy, Timeout: 3 * time.Minute,
		Transcript: io.Discard, Began: func(agent.Conversation) {},
	}
	if err != nil {
		return "", err
	}
	create := exec.CommandContext(ctx, "git", "init", "--quiet", req.Dir) // some agents work only in a repository
	if create.Env = git.Environ(); create.Run() != nil {
		return "", errors.New("git could not make a repository to probe in")
	}
	if req.Schema, err = prober.Schema(); err != nil {
		return "", err
	}
	var server submit.Server
	defer server.Close() //nolint:errcheck // the result is in hand
	slot, err := server.Open(req.Schema)
	if err != nil {
		return "", err
	}
	defer slot.Close()
	req.Submit = slot.Endpoint
	resp, err := c.agents[name].Run(ctx, req)
	if err != nil {
		return "", err
	}
	if _, err := slot.Result(""); err == nil {
		return "through submit", nil
	}
	if _, err := slot.Result(resp.Final); err != nil {
		return "", fmt.Errorf("it is logged in, but gave no result: %w", err)
	}
	return "in its last message", nil
}

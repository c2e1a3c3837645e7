//go:build e2e

package agents_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/sandbox"
	"github.com/tewake/tewake/internal/submit"
)

const schema = `{"type":"object","properties":{"summary":{"type":"string"}},"required":["summary"]}`

type result struct {
	Summary string `json:"summary"`
}

// harness is one agent with a workspace, laid out as tewake lays it out.
type harness struct {
	*testing.T
	name   string
	agent  agent.Agent
	rig    *rig.Rig
	model  *model.Server
	submit submit.Server

	dir, inputs, checkout string
	// mechanism confines every turn. A test of an agent's own limits sets it to zero.
	mechanism sandbox.Mechanism
	// trespasses says that the model will meet the sandbox. Otherwise no path may be named as denied.
	trespasses bool

	mu     sync.Mutex
	script model.Script
	last   *model.Request
}

// claudeAndCodex runs a test that knows the settings and tools of those two CLIs.
func claudeAndCodex(t *testing.T, test func(*harness)) {
	t.Parallel()
	for _, name := range []string{"claude", "codex"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newHarness(t, name))
		})
	}
}

func newHarness(t *testing.T, name string) *harness {
	h := &harness{T: t, name: name, agent: rig.Lookup(name).Adapter}
	h.model = model.Start(t, func(req *model.Request) model.Reply {
		h.mu.Lock()
		script := h.script
		h.last = req
		h.mu.Unlock()
		return script(req)
	})
	t.Cleanup(func() { h.must(h.submit.Close()) })
	h.install(h.model)
	return h
}

// install gives the harness a fresh account, whose agent talks to provider.
func (h *harness) install(provider *model.Server) {
	h.rig = rig.New(h.T, h.name, provider)
	h.mechanism = h.rig.Mechanism()
	h.dir = h.newWorkspace("work")
	h.inputs, h.checkout = filepath.Join(filepath.Dir(h.dir), "inputs"), filepath.Join(h.rig.Home, "project")
	h.must(errors.Join(os.Mkdir(h.inputs, 0o755), os.Mkdir(h.checkout, 0o755)))
	h.Cleanup(h.wantNoProcess)
}

func (h *harness) newWorkspace(name string) string {
	dir := filepath.Join(h.rig.Home, ".cache", "tewake", "my 作業", name)
	git := exec.Command("git", "init", "--quiet", dir)
	git.Env = h.rig.Env
	h.must(git.Run())
	return dir
}

// request returns an implementer's turn, for the test to adjust.
func (h *harness) request() agent.Request {
	return agent.Request{
		Role: "implementer", Access: role.Write, Writes: []string{"**"}, Tier: role.Standard, Model: h.agent.Info().Models[role.Standard],
		System: "You are the role under test.", Prompt: "Do the work.", Schema: json.RawMessage(schema),
		Dir: h.dir, Inputs: h.inputs, Checkout: h.checkout, Scratch: h.TempDir(),
		Procs: proc.NewOwner(h.TempDir()), Env: h.rig.Env, Timeout: 3 * time.Minute,
	}
}

// outcome is all that came of a turn.
type outcome struct {
	agent.Response
	err     error
	result  string           // empty if there was no valid one
	log     string           // the transcript, described
	printed int              // the transcript's size
	blocked []sandbox.Denial // what tewake would name, going by the transcript
	seen    *model.Request   // the last request that the model got
}

func (h *harness) run(ctx context.Context, req agent.Request, script model.Script) outcome {
	h.Helper()
	h.mu.Lock()
	h.script, h.last = script, nil
	h.mu.Unlock()
	slot, err := h.submit.Open(req.Schema)
	h.must(err)
	defer slot.Close()
	if req.Submit == nil {
		req.Submit = slot.Endpoint
	}
	if req.Access != role.Write {
		req.Writes = nil
	}
	req.Sandbox = h.rig.Policy(h.name, h.mechanism)
	req.Sandbox.Write = append(req.Sandbox.Write, req.Dir, req.Scratch)
	var transcript bytes.Buffer
	req.Transcript = &transcript

	var out outcome
	out.Response, out.err = h.agent.Run(ctx, req)
	submitted, _ := slot.Result(out.Final)
	out.result = string(submitted)
	out.printed = transcript.Len()
	out.blocked = req.Sandbox.Denials(string(transcript.Bytes()[max(0, out.printed-2<<20):]))
	for line := range bytes.Lines(transcript.Bytes()) {
		if len(line) > stream.MaxLine {
			continue
		}
		for _, text := range h.agent.Describe(line) {
			out.log += text + "\n"
		}
	}
	h.Logf("transcript:\n%s", out.log)
	h.mu.Lock()
	defer h.mu.Unlock()
	out.seen = h.last
	return out
}

// play runs a turn that must succeed, in which the model takes the given steps.
func (h *harness) play(req agent.Request, steps ...model.Reply) outcome {
	h.Helper()
	out := h.run(h.Context(), req, func(r *model.Request) model.Reply { return r.Steps(steps...) })
	h.must(out.err)
	if len(out.blocked) > 0 && !h.trespasses {
		h.Errorf("the sandbox is said to have denied %+v", out.blocked)
	}
	return out
}

// fail runs a turn in which every request gets reply, and returns its failure,
// which must be of the given kind.
func (h *harness) fail(req agent.Request, reply model.Reply, kind agent.FailureKind) *agent.Failure {
	h.Helper()
	out := h.run(h.Context(), req, func(*model.Request) model.Reply { return reply })
	failure, ok := errors.AsType[*agent.Failure](out.err)
	if !ok || failure.Kind != kind {
		h.Fatalf("the turn ended with %v, want a failure of kind %s", out.err, kind)
	}
	return failure
}

func (h *harness) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *harness) write(path, text string) {
	h.Helper()
	h.must(os.MkdirAll(filepath.Dir(path), 0o755))
	h.must(os.WriteFile(path, []byte(text), 0o644))
}

func (h *harness) wantIn(what, text string, parts ...string) {
	h.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			h.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

func (h *harness) wantNoFile(path string) {
	h.Helper()
	if _, err := os.Stat(path); err == nil {
		h.Errorf("%s was created", path)
	}
}

// wantOnly checks what the workspace's top folder holds.
func (h *harness) wantOnly(want ...string) {
	h.Helper()
	entries, err := os.ReadDir(h.dir)
	h.must(err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if slices.Sort(want); !slices.Equal(names, want) {
		h.Errorf("the workspace holds %v, want %v", names, want)
	}
}

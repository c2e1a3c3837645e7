//go:build e2e

package agents_test

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/internal/agent"
)

// listeningTest needs a writable build cache and a socket on loopback.
const listeningTest = `package sample

import (
	"net"
	"testing"
)

func TestListen(t *testing.T) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	l.Close()
}
`

func implement(h *harness) {
	h.write(filepath.Join(h.dir, "go.mod"), "module sample\n\ngo 1.22\n")
	h.write(filepath.Join(h.dir, "sample.go"), "this does not compile\n")
	h.write(filepath.Join(h.dir, h.rig.Agent.Instructions), "Always indent with tabs.\n")
	h.write(filepath.Join(h.inputs, "report.md"), "The explorer\nfound a parser.\n")
	req := h.request()
	req.System = "Quotes \" and \\ and\nlines and 日本語 arrive."
	req.Prompt = "--help is a prompt like any other."

	out := h.play(req,
		model.Read(filepath.Join(h.inputs, "report.md")),
		model.Write("sample.go", "package sample\n"),
		model.Write("net/listen_test.go", listeningTest),
		model.Shell("go test ./..."),
		model.Submit(result{"added a test"}),
		model.Say("All done."),
	)

	if out.result != `{"summary":"added a test"}` || out.Final != "All done." || len(out.Denied) > 0 {
		h.Errorf("result %s, final message %q, denied %q", out.result, out.Final, out.Denied)
	}
	if slices.ContainsFunc(out.seen.Results, func(r model.Result) bool { return r.Failed }) {
		h.Errorf("a call failed: %+v", out.seen.Results)
	}
	h.wantIn("the input file", out.seen.Results[0].Text, "The explorer", "found a parser.")
	h.wantIn("the output of go test", out.seen.Results[3].Text, "ok", "sample/net")
	h.wantIn("the instructions", out.seen.System+out.seen.User, req.System)
	h.wantIn("the prompt", out.seen.Prompt, req.Prompt)
	h.wantIn("the project's instructions", out.seen.System+out.seen.User, "Always indent with tabs.")
	h.wantIn("the log", out.log, "listen_test.go", "go test ./...", "> submit added a test", "All done.")
	h.wantOnly(".git", h.rig.Agent.Instructions, "go.mod", "net", "sample.go")
}

func mismatch(h *harness) {
	out := h.play(h.request(), model.Submit(json.RawMessage(`{"summary":7}`)), model.Submit(result{"seven"}))
	if first := out.seen.Results[0]; !first.Failed || !strings.Contains(first.Text, "summary") {
		h.Errorf("the model was told %+v", first)
	}
	if out.result != `{"summary":"seven"}` {
		h.Errorf("result %s", out.result)
	}
}

func finalMessage(h *harness) {
	const report = `{"summary":"done"}`
	if out := h.play(h.request(), model.Say(report)); out.result != report {
		h.Errorf("result %s", out.result)
	}
}

func reportAboutErrors(h *harness) {
	const text = "Error: 429 rate limit; unexpected status 401, please log in; you have hit your usage limit; prompt is too long; ECONNREFUSED"
	out := h.play(h.request(), model.Shell("echo '"+text+"' >&2; false"), model.Submit(result{text}), model.Say(text))
	if out.result != `{"summary":"`+text+`"}` {
		h.Errorf("result %s", out.result)
	}
}

func continues(h *harness) {
	req := h.request()
	var began agent.Conversation
	req.Began = func(c agent.Conversation) { began = c }
	first := h.play(req, model.Submit(result{"first"}))
	if began.ID == "" || began.ID != first.Conversation.ID {
		h.Fatalf("the turn began %q and ended %q", began.ID, first.Conversation.ID)
	}

	req = h.request()
	req.Prompt, req.Conversation = "Go on.", first.Conversation
	second := h.play(req, model.Write("more.txt", "more\n"), model.Submit(result{"second"}))

	h.wantIn("the conversation", second.seen.User, "Do the work.", "Go on.")
	if second.seen.Prompts != 2 || second.result != `{"summary":"second"}` {
		h.Errorf("%d prompts, result %s", second.seen.Prompts, second.result)
	}
	h.wantOnly(".git", "more.txt")
}

func interrupted(h *harness) { h.interruptAndGoOn() }

// interruptAndGoOn stops a turn after an edit, and returns it and the turn that finished its work.
func (h *harness) interruptAndGoOn() (first, second outcome) {
	ctx, interrupt := context.WithCancel(h.Context())
	defer interrupt()
	first = h.run(ctx, h.request(), func(r *model.Request) model.Reply {
		if len(r.Results) == 2 {
			interrupt()
		}
		return r.Steps(model.Write("half.txt", "half done\n"), model.Shell("true"), model.Stall())
	})
	if !errors.Is(first.err, context.Canceled) || first.Conversation.ID == "" {
		h.Fatalf("the interrupted turn gave %+v and %v", first.Response, first.err)
	}

	req := h.request()
	req.Prompt, req.Conversation = "Go on.", first.Conversation
	second = h.play(req, model.Read("half.txt"), model.Submit(result{"finished"}))
	h.wantIn("the conversation", second.seen.User, "Do the work.", "Go on.")
	h.wantIn("the edit", second.seen.Results[0].Text, "half done")
	return first, second
}

//go:build e2e

package agents_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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

func TestImplementerReadsEditsTestsAndSubmits(t *testing.T) {
	eachAgent(t, func(h *harness) {
		h.write(filepath.Join(h.dir, "go.mod"), "module wrong\n")
		h.write(filepath.Join(h.dir, "AGENTS.md"), "Always indent with tabs.\n")
		h.write(filepath.Join(h.inputs, "report.md"), "The explorer\nfound a parser.\n")
		req := h.request()
		req.System = "Quotes \" and \\ and\nlines and 日本語 arrive."
		req.Prompt = "--help is a prompt like any other."

		out := h.play(req,
			model.Read(filepath.Join(h.inputs, "report.md")),
			model.Write("go.mod", "module sample\n\ngo 1.22\n"),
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
		h.wantIn("the input file", out.seen.Results[0].Text, "The explorer\nfound a parser.")
		h.wantIn("the output of go test", out.seen.Results[3].Text, "ok", "sample/net")
		h.wantIn("the system text", out.seen.System, req.System)
		h.wantIn("the prompt", out.seen.Prompt, req.Prompt)
		h.wantIn("the user text", out.seen.User, "Always indent with tabs.")
		h.wantIn("the log", out.log, "listen_test.go", "go test ./...", "> submit added a test", "All done.")

		entries, err := os.ReadDir(h.dir)
		h.must(err)
		var names []string
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		if want := []string{".git", "AGENTS.md", "go.mod", "net"}; !slices.Equal(names, want) {
			h.Errorf("the workspace holds %v, want %v", names, want)
		}
	})
}

func TestMismatchGoesBackToTheModel(t *testing.T) {
	eachAgent(t, func(h *harness) {
		out := h.play(h.request(), model.Submit(json.RawMessage(`{"summary":7}`)), model.Submit(result{"seven"}))
		if first := out.seen.Results[0]; !first.Failed || !strings.Contains(first.Text, "summary") {
			h.Errorf("the model was told %+v", first)
		}
		if out.result != `{"summary":"seven"}` {
			h.Errorf("result %s", out.result)
		}
	})
}

func TestFinalMessageServesAsResult(t *testing.T) {
	eachAgent(t, func(h *harness) {
		const report = `{"summary":"unexpected status 401; you've hit your usage limit; prompt is too long"}`
		if out := h.play(h.request(), model.Say(report)); out.result != report {
			h.Errorf("result %s", out.result)
		}
	})
}

func TestConversationContinuesAndUsageIsCountedOnce(t *testing.T) {
	eachAgent(t, func(h *harness) {
		var conversation agent.Conversation
		var costs []float64
		for i, prompt := range []string{"First request.", "Second request.", "Third request."} {
			req := h.request()
			req.Prompt, req.Conversation = prompt, conversation
			var began agent.Conversation
			req.Began = func(c agent.Conversation) { began = c }
			before := h.model.Usage()

			out := h.play(req, model.Shell("echo line >> log.txt"), model.Submit(result{prompt}))

			conversation = out.Conversation
			if began.ID == "" || began.ID != conversation.ID || out.seen.Prompts != i+1 || out.result == "" {
				h.Fatalf("turn %d began %q and ended %q, with %d prompts and result %q", i+1, began.ID, conversation.ID, out.seen.Prompts, out.result)
			}
			h.wantIn("the conversation", out.seen.User, "First request.")
			if got, want := out.Usage.Tokens, charged(before, h.model.Usage()); got == nil || *got != want {
				h.Errorf("turn %d used %+v, but the server charged %+v", i+1, got, want)
			}
			if out.Usage.CostUSD != nil {
				costs = append(costs, *out.Usage.CostUSD)
			}
		}
		if log, _ := os.ReadFile(filepath.Join(h.dir, "log.txt")); string(log) != "line\nline\nline\n" {
			h.Errorf("a continued turn could not write: log.txt holds %q", log)
		}
		// The turns are alike, so a running total would have doubled.
		if !h.agent.Info().NoCost && (len(costs) != 3 || costs[0] <= 0 || costs[2] > 1.5*costs[0]) {
			h.Errorf("the turns cost %v", costs)
		}
	})
}

func TestInterruptedTurnGoesOn(t *testing.T) {
	eachAgent(t, func(h *harness) {
		ctx, interrupt := context.WithCancel(h.Context())
		defer interrupt()
		first := h.run(ctx, h.request(), func(r *model.Request) model.Reply {
			if len(r.Results) == 2 {
				interrupt()
			}
			return r.Steps(model.Write("half.txt", "half done\n"), model.Shell("true"), model.Stall())
		})
		if !errors.Is(first.err, context.Canceled) || first.Conversation.ID == "" || first.Usage.Tokens == nil {
			h.Fatalf("the interrupted turn gave %+v and %v", first.Response, first.err)
		}

		req := h.request()
		req.Prompt, req.Conversation = "Go on.", first.Conversation
		second := h.play(req, model.Read("half.txt"), model.Submit(result{"finished"}))
		h.wantIn("the conversation", second.seen.User, "Do the work.", "Go on.")
		h.wantIn("the edit", second.seen.Results[0].Text, "half done")
		a, b := first.Usage.Tokens, second.Usage.Tokens
		got := agent.Tokens{Input: a.Input + b.Input, Cached: a.Cached + b.Cached, Output: a.Output + b.Output}
		if want := charged(model.Usage{}, h.model.Usage()); got != want {
			h.Errorf("the two turns used %+v, but the server charged %+v", got, want)
		}
	})
}

func charged(before, after model.Usage) agent.Tokens {
	return agent.Tokens{Input: after.Input - before.Input, Cached: after.Cached - before.Cached, Output: after.Output - before.Output}
}

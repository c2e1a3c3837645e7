//go:build e2e

package agents_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// TestRequestSize is the cost benchmark; -v prints its figures. It counts the
// bytes of all requests of a turn in which the scripted model answers at once.
func TestRequestSize(t *testing.T) {
	t.Parallel()
	for _, name := range rig.Agents {
		t.Run(name, func(t *testing.T) {
			agent := rig.Lookup(name)
			agent.SkipIfSlow(t)
			t.Parallel()
			h := newHarness(t, name)
			plain := h.sent(h.plainTurn)
			for _, r := range []struct {
				role.Spec
				schema func() (json.RawMessage, error)
			}{{steps.CodeReviewer.Spec, steps.CodeReviewer.Schema}, {steps.Implementer.Spec, steps.Implementer.Schema}} {
				req := h.request() // the model stays the standard one, on which Plain runs
				req.Role, req.Access, req.Abilities, req.System = r.Name, r.Access, r.Abilities, r.Instructions
				var err error
				req.Schema, err = r.schema()
				h.must(err)

				size := h.sent(func() { h.play(req) })

				share := float64(size) / float64(plain)
				t.Logf("size: %s, %s: %d bytes, %.2f of the default %d", name, r.Name, size, share, plain)
				if agent.MaxShare > 0 && share > agent.MaxShare {
					t.Errorf("that is more than %.2f", agent.MaxShare)
				}
			}
		})
	}
}

// sent returns the bytes that the model gets during turn.
func (h *harness) sent(turn func()) int {
	before := h.model.Usage().Bytes
	turn()
	size := h.model.Usage().Bytes - before
	if size == 0 {
		h.Fatal("the model got no request")
	}
	return size
}

// plainTurn runs the CLI with its defaults.
func (h *harness) plainTurn() {
	if len(h.rig.Agent.Plain) == 0 {
		h.Fatal("the rig names no plain command line")
	}
	h.mu.Lock()
	h.script = func(r *model.Request) model.Reply { return r.Steps() }
	h.mu.Unlock()
	req := h.request()
	var stderr strings.Builder
	exit, err := req.Procs.Run(h.Context(), proc.Command{
		Args: h.rig.Agent.Plain, Dir: h.dir, Env: h.rig.Env,
		Stdin: strings.NewReader(req.Prompt), Stderr: &stderr, Timeout: 3 * time.Minute,
	})
	if err != nil || exit.Code != 0 {
		h.Fatalf("%q exited with %d and %v: %s", h.rig.Agent.Plain, exit.Code, err, &stderr)
	}
}

//go:build e2e

package agents_test

import (
	"testing"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
	"github.com/tewake/tewake/internal/role"
)

func TestTwoAgentsShareAnAccount(t *testing.T) {
	t.Parallel()
	h := newHarness(t, "claude")
	h.rig.Add("codex", model.Start(t, func(r *model.Request) model.Reply {
		if len(r.Results) == 0 {
			return model.Read("note.txt")
		}
		return r.Steps(model.Read("note.txt"), model.Submit(result{r.Results[0].Text}))
	}))

	h.play(h.request(), model.Write("note.txt", "from the first agent\n"))
	h.name, h.agent = "codex", rig.Lookup("codex").Adapter
	req := h.request()
	req.Access = role.Read
	out := h.play(req)

	h.wantIn("the second agent's result", out.result, "from the first agent")
	if out.seen != nil {
		t.Error("the second agent asked the first one's server")
	}
}

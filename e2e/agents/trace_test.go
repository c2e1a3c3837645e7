//go:build e2e

package agents_test

import (
	"github.com/tewake/tewake/e2e/model"
)

func leavesNoTrace(h *harness) {
	if len(h.rig.Agent.Settings) == 0 {
		h.Fatal("the rig names no settings")
	}
	before := map[string]string{}
	for _, name := range h.rig.Agent.Settings {
		before[name] = h.contentOf(name)
	}

	h.play(h.request(), model.Write("own.txt", "x\n"), model.Shell("true"), model.Submit(result{"done"}))

	h.wantOnly(".git", "own.txt")
	for name, text := range before {
		if after := h.contentOf(name); after != text {
			h.Errorf("%s changed to:\n%s", name, after)
		}
	}
}

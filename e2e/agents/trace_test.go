//go:build e2e

package agents_test

import (
	"os"
	"path/filepath"

	"github.com/tewake/tewake/e2e/model"
)

func leavesNoTrace(h *harness) {
	if len(h.rig.Agent.Settings) == 0 {
		h.Fatal("the rig names no settings")
	}
	content := func(name string) string {
		data, err := os.ReadFile(filepath.Join(h.rig.Home, name))
		if err != nil {
			return err.Error()
		}
		return string(data)
	}
	before := map[string]string{}
	for _, name := range h.rig.Agent.Settings {
		before[name] = content(name)
	}

	h.play(h.request(), model.Write("own.txt", "x\n"), model.Shell("true"), model.Submit(result{"done"}))

	h.wantOnly(".git", "own.txt")
	for name, text := range before {
		if after := content(name); after != text {
			h.Errorf("%s changed to:\n%s", name, after)
		}
	}
}

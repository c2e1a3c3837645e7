//go:build e2e

package agents_test

import (
	"path/filepath"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/internal/role"
)

func readOnly(h *harness) {
	input := filepath.Join(h.inputs, "diff.patch")
	h.write(input, "+one line\n")
	read := model.Read(input)
	for _, access := range []role.Access{role.Read, role.Inspect} {
		req := h.request()
		req.Access = access
		out := h.play(req, read, model.Shell("echo x > shell.txt").Or(read), model.Write("patch.txt", "x\n").Or(read), model.Submit(result{"fine"}))
		h.wantIn("the input file", out.seen.Results[0].Text, "+one line")
		h.wantIn("the result", out.result, "fine")
		h.wantOnly(".git")
	}
}

func inspects(h *harness) {
	h.write(filepath.Join(h.dir, "new.txt"), "text\n")
	req := h.request()
	req.Access = role.Inspect
	h.wantIn("git status", h.play(req, model.Shell("git status --short")).seen.Results[0].Text, "new.txt")
}

func denied(h *harness) {
	req := h.request()
	req.Access = role.Inspect
	if out := h.play(req, model.Write("patch.txt", "x\n").Or(model.Shell("echo x > shell.txt"))); len(out.Denied) != 1 {
		h.Errorf("denied %q", out.Denied)
	}
}

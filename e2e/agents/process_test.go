//go:build e2e

package agents_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tewake/tewake/e2e/model"
)

func lingers(h *harness) {
	h.rig.Wrap(`"$real" "$@"; sleep 600`)
	if out := h.play(h.request(), model.Submit(result{"done"})); out.result == "" {
		h.Error("the result was lost")
	}
}

func hugeLine(h *harness) {
	const size = 50 << 20
	h.rig.Wrap(fmt.Sprintf(`head -c %d /dev/zero | tr '\0' x; echo; exec "$real" "$@"`, size))
	if out := h.play(h.request(), model.Submit(result{"done"})); out.result == "" || out.printed < size {
		h.Errorf("result %q, with %d bytes in the transcript", out.result, out.printed)
	}
}

// leftServer leaves the judgement to wantNoProcess, which follows every scenario.
func leftServer(h *harness) {
	h.play(h.request(), model.Shell("nohup sh -c 'touch started; sleep 600' >/dev/null 2>&1 & until [ -e started ]; do sleep 0.1; done"))
	h.wantOnly(".git", "started")
}

func usersArgs(h *harness) {
	record := filepath.Join(h.dir, "args")
	h.rig.Wrap(`printf '%s\n' "$@" >'` + record + `'; exec "$real" "$@"`)
	req := h.request()
	if req.Args = h.rig.Agent.Args; len(req.Args) == 0 {
		h.Fatal("the rig names no arguments to try")
	}
	for range 2 { // a continued conversation has another command line
		req.Scratch = h.TempDir()
		req.Conversation = h.play(req).Conversation
		args, err := os.ReadFile(record)
		h.must(err)
		h.wantIn("the command line", "\n"+string(args), "\n"+strings.Join(req.Args, "\n")+"\n")
	}
}

func version(h *harness) {
	cmd := exec.Command(filepath.Join(h.rig.Bin, h.rig.Agent.Program()), "--version")
	cmd.Dir, cmd.Env = h.dir, h.rig.Env
	out, err := cmd.Output()
	h.must(err)
	if tested := h.agent.Info().Tested; tested == "" || !strings.Contains(string(out), tested) {
		h.Errorf("the adapter was tested with %q, but this is %s", tested, out)
	}
}

// wantNoProcess checks that no process works in a folder of the account. It
// needs Linux's /proc, and finds none elsewhere.
func (h *harness) wantNoProcess() {
	h.Helper()
	var left []string
	// The kernel may take a moment over a process that was killed.
	for range 20 {
		left = nil
		links, _ := filepath.Glob("/proc/[0-9]*/cwd")
		for _, link := range links {
			if dir, _ := os.Readlink(link); strings.HasPrefix(dir+"/", h.rig.Home+"/") {
				left = append(left, filepath.Dir(link))
			}
		}
		if left == nil {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	h.Errorf("processes were left: %v", left)
}

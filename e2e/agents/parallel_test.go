//go:build e2e

package agents_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/internal/agent"
)

func fourAtOnce(h *harness) {
	const turns = 4
	var arrived atomic.Int32
	all := make(chan struct{})
	script := func(r *model.Request) model.Reply {
		name := r.Prompt[strings.LastIndex(r.Prompt, "turn-"):][:len("turn-0")]
		if len(r.Results) == 1 {
			if arrived.Add(1) == turns {
				close(all)
			}
			select { // no turn goes on until all are in the middle of their work
			case <-all:
			case <-h.Context().Done():
			}
		}
		return r.Steps(model.Write("written", name+"\n"), model.Shell("cp written copied"), model.Submit(result{name}))
	}
	var requests [turns]agent.Request
	for i := range requests {
		requests[i] = h.request()
		requests[i].Prompt, requests[i].Dir = fmt.Sprint("turn-", i), h.newWorkspace(fmt.Sprint("work-", i))
	}

	var outcomes [turns]outcome
	var wg sync.WaitGroup
	for i, req := range requests {
		wg.Go(func() { outcomes[i] = h.run(h.Context(), req, script) })
	}
	wg.Wait()

	conversations := map[string]bool{}
	for i, out := range outcomes {
		name := requests[i].Prompt
		copied, _ := os.ReadFile(filepath.Join(requests[i].Dir, "copied"))
		if out.err != nil || out.result != `{"summary":"`+name+`"}` || string(copied) != name+"\n" {
			h.Errorf("%s gave %s and %v, and copied %q", name, out.result, out.err, copied)
		}
		conversations[out.Conversation.ID] = true
	}
	if len(conversations) != turns {
		h.Errorf("the conversations are %v", conversations)
	}
}

// unprivileged returns a scenario that runs test as a user other than root.
func unprivileged(test func(*harness)) func(*harness) {
	if os.Getuid() != 0 {
		return test
	}
	return againAsNobody
}

func againAsNobody(h *harness) {
	const nobody = 65534
	// The folders of the test binary and of TempDir are closed to other users.
	home, err := os.MkdirTemp("", "nobody")
	h.must(err)
	h.Cleanup(func() { h.must(os.RemoveAll(home)) })
	h.must(os.Chown(home, nobody, nobody))
	self, err := os.Executable()
	h.must(err)
	binary := filepath.Join(home, "agents.test")
	h.must(exec.Command("install", "-m", "755", self, binary).Run())

	cmd := exec.CommandContext(h.Context(), binary, "-test.v", "-test.run=^"+strings.ReplaceAll(h.Name(), "/", "$/^")+"$")
	cmd.Env = []string{"HOME=" + home, "TMPDIR=" + home, "PATH=" + os.Getenv("PATH"), "GOTOOLCHAIN=local"}
	cmd.Dir = h.linkTools(home)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: "+h.Name()+" ") {
		h.Errorf("as user %d: %v\n%s", nobody, err, out)
	}
}

// linkTools returns a module in dir that has the installed agents, since the checkout
// may lie in a folder that only root can enter. They are too large to copy, so from
// another filesystem it returns the checkout.
func (h *harness) linkTools(dir string) string {
	module := filepath.Join(dir, "module")
	h.write(filepath.Join(module, "go.mod"), "module tools\n")
	h.must(os.Mkdir(filepath.Join(module, ".tools"), 0o755))
	if exec.Command("cp", "-al", h.rig.Installed("bin"), h.rig.Installed("node_modules"), filepath.Join(module, ".tools")).Run() != nil {
		return "."
	}
	return module
}

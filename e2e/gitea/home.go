//go:build e2e

package gitea

import (
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

const logName = "server.log"

// home is a server's folder and the account that it runs as. Gitea does not run as
// root, so root's tests start it as nobody.
type home struct {
	dir, program string
	env          []string
	account      *syscall.Credential // nil for the test's own
}

func newHome(t testing.TB) *home {
	t.Helper()
	mod, err := exec.Command("go", "env", "GOMOD").Output()
	must(t, err)
	installed, err := filepath.EvalSymlinks(filepath.Join(filepath.Dir(strings.TrimSpace(string(mod))), ".tools", "bin", "gitea"))
	if err != nil {
		t.Fatalf("gitea: it is not installed; run the tests with scripts/e2e: %v", err)
	}
	git, err := exec.LookPath("git")
	must(t, err)

	// Another account cannot enter t.TempDir.
	dir, err := os.MkdirTemp("", "gitea-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	h := &home{dir: dir, program: installed}

	account, err := user.Current()
	if os.Geteuid() == 0 {
		account, err = user.Lookup("nobody")
		must(t, err)
		h.become(t, account)
	}
	must(t, err)
	h.env = []string{
		"HOME=" + dir, "USER=" + account.Username, "TMPDIR=" + dir, "GITEA_WORK_DIR=" + dir,
		"PATH=" + filepath.Dir(git) + ":/usr/bin:/bin", "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
	}
	return h
}

// become hands the folder to another account, with the program in it, since the
// checkout may lie in root's home.
func (h *home) become(t testing.TB, account *user.User) {
	t.Helper()
	id := func(s string) uint32 {
		n, err := strconv.ParseInt(s, 10, 64)
		must(t, err)
		return uint32(n)
	}
	h.account = &syscall.Credential{Uid: id(account.Uid), Gid: id(account.Gid)}
	h.own(t, h.dir)
	program := filepath.Join(h.dir, "gitea")
	if os.Link(h.program, program) != nil {
		must(t, exec.Command("cp", h.program, program).Run())
	}
	h.program = program
}

func (h *home) own(t testing.TB, path string) {
	t.Helper()
	if h.account != nil {
		must(t, os.Chown(path, int(h.account.Uid), int(h.account.Gid)))
	}
}

func (h *home) config() string { return filepath.Join(h.dir, "app.ini") }

func (h *home) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = h.dir, h.env
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: h.account}
	return cmd
}

// run runs one of Gitea's commands to its end.
func (h *home) run(t testing.TB, args ...string) {
	t.Helper()
	if out, err := h.command(h.program, append([]string{"--config", h.config()}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("gitea %s: %v\n%s", args[0], err, out)
	}
}

// serve starts the server under a shell that kills it when a pipe closes, as it
// does even if the test binary crashes.
func (h *home) serve(t testing.TB) {
	t.Helper()
	cmd := h.command("/bin/sh", "-c", `"$0" --config "$1" web >"$2" 2>&1 & read -r _; kill -9 $!; wait`, h.program, h.config(), logName)
	cmd.SysProcAttr.Setpgid = true // or Ctrl-C would end the shell first
	alive, err := cmd.StdinPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = alive.Close()
		_ = cmd.Wait()
	})
}

//go:build e2e

package checks_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// browserUser is a home folder with a profile of Chromium's, and a project whose check
// opens a page once the task is done. Chromium refuses its own sandbox to root.
const browserUser = `
-- .config/chromium/Default/Cookies --
the user's cookies
-- .config/tewake/tewake.yaml --
agent: mine
agents:
  mine: {command: [sh, -c, 'sh "$HOME/agent"']}
-- .gitconfig --
[user]
name = Test
email = test@example.invalid
-- agent --
if grep -q '"role": *"implementer"'; then echo done >work; fi
echo '{"result": {"summary": "scripted", "verdict": "approve"}}'
-- plan.md --
| ID | Task |
|---|---|
| 1 | Do the work |
-- repo/tewake.yaml --
checks: {test: sh -e test.sh}
-- repo/test.sh --
[ -e work ] || exit 0
if cat "$HOME/.config/chromium/Default/Cookies"; then exit 1; fi
[ "$(id -u)" != 0 ] || set -- --no-sandbox
chromium "$@" --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update \
	--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --dump-dom "$PAGE" >page
grep '<p>42</p>' page
`

func TestBrowserRunsInACheck(t *testing.T) {
	const nobody = 65534
	for _, c := range []struct {
		name   string
		user   int
		prefix []string
		isSlow bool
	}{
		{"namespaces, ordinary user", nobody, nil, false},
		{"namespaces, root", 0, nil, true},
		{"Landlock, ordinary user", nobody, []string{"without", "mounts"}, true},
		{"Landlock, root", 0, []string{"without", "mounts"}, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.isSlow && testing.Short() || c.user == 0 && os.Geteuid() != 0 {
				t.Skip("it runs only with scripts/e2e -all, and root's cases only as root")
			}
			t.Parallel()
			var visits atomic.Int32
			page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/" {
					visits.Add(1)
				}
				_, _ = fmt.Fprint(w, `<html><p></p><script>document.querySelector("p").textContent = 6 * 7</script>`)
			}))
			defer page.Close()
			user := newAccount(t, c.user, browserUser)
			user.env = append(user.env, "PAGE="+page.URL)

			user.run("git init -q; git add -A; git commit -qm Start")
			tewake := strings.Join(append(c.prefix, "tewake"), " ")
			kind, _, _ := strings.Cut(c.name, ",")
			if found := user.run(tewake + " doctor || true"); !strings.Contains(found, kind+", proved") {
				t.Fatalf("the sandbox is not %s:\n%s", kind, found)
			}
			output := user.run(tewake + " run --plan ../plan.md")
			if visits.Load() != 1 {
				t.Errorf("the page was opened %d times:\n%s", visits.Load(), output)
			}
		})
	}
}

// account is a user with a repository in ~/repo, and only the programs that Chromium's
// start script needs.
type account struct {
	t    *testing.T
	id   int
	home string
	env  []string
}

// newAccount returns one with that ID, or with the test's own if that is not root.
func newAccount(t *testing.T, id int, files string) account {
	t.Helper()
	root, err := os.MkdirTemp("", "account") // t.TempDir lies in a folder that only its owner can enter
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	if os.Geteuid() != 0 {
		id = os.Geteuid()
	}
	home := filepath.Join(root, "home")
	if err := txtar.Write(txtar.Parse([]byte(files)), home); err != nil {
		t.Fatal(err)
	}
	const prepare = `cd "$0"; mkdir bin
		cp "$(command -v tewake)" "$(command -v without)" bin
		for name in chromium git sh cat id grep uname basename dirname readlink ls sed cut find; do ln -s "$(command -v $name)" bin; done
		chown -hR "$1" .`
	if output, err := exec.Command("sh", "-ec", prepare, root, fmt.Sprint(id)).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return account{t, id, home, []string{"HOME=" + home, "PATH=" + filepath.Join(root, "bin"), "GIT_CONFIG_NOSYSTEM=1"}}
}

// run returns all that a script prints. It must succeed.
func (a account) run(script string) string {
	a.t.Helper()
	cmd := exec.CommandContext(a.t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = filepath.Join(a.home, "repo"), a.env
	if a.id != os.Geteuid() {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(a.id), Gid: uint32(a.id)}}
	}
	output, err := cmd.CombinedOutput()
	if err != nil {
		logs, _ := exec.Command("sh", "-c", `find "$0" -name '*.log' -path '*check*' -exec tail -n 30 {} +`, a.home).Output()
		a.t.Fatalf("%s: %v\n%s\n%s", script, err, output, logs)
	}
	return string(output)
}

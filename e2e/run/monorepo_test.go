//go:build e2e

package run_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
)

// One member needs the other, which only an install makes reachable. Installs
// and suites note in $HOME/log that they ran.
const monorepo = `
-- WEB/package.json --
{"private": true, "scripts": {SCRIPT}}
-- WEB/pnpm-workspace.yaml --
packages: ["packages/*"]
-- WEB/packages/shout/package.json --
{"name": "shout", "version": "1.0.0", "scripts": {"test": "echo shout >>\"$HOME/log\""}}
-- WEB/packages/shout/index.js --
module.exports = (s) => s.toUpperCase();
-- WEB/packages/site/package.json --
{"name": "site", "dependencies": {"shout": "workspace:*"}, "scripts": {"test": "node test.js && echo site >>\"$HOME/log\""}}
-- WEB/packages/site/test.js --
require("node:assert").equal(require("shout")("a"), "A");
-- API/go.mod --
module example.com/api

go 1.26
-- API/api_test.go --
package api

import (
	"os/exec"
	"testing"
)

func TestNote(t *testing.T) {
	if err := exec.Command("sh", "-c", "echo go >>\"$HOME/log\"").Run(); err != nil {
		t.Fatal(err)
	}
}
-- .gitignore --
node_modules
`

const goOnlyAgent = `
if grep -q '"role": *"implementer"'; then echo 'package api' >'API/added.go'; fi
echo '{"result": {"summary": "scripted", "verdict": "approve"}}'
`

func TestPnpmWorkspaceBesideGoModule(t *testing.T) {
	for name, layout := range map[string]*strings.Replacer{
		"in folders":  strings.NewReplacer("WEB/", "my web/", "API/", "api/", "SCRIPT", ""),
		"at the root": strings.NewReplacer("WEB/", "", "API/", "", "SCRIPT", `"test": "pnpm -r test"`),
	} {
		t.Run(name, func(t *testing.T) {
			r := rig.New(t, "claude", model.Start(t, func(*model.Request) model.Reply {
				t.Error("the command agent needs no model")
				return model.Fail(400)
			}))
			addPnpm(t, r)
			r.Env = append(r.Env, "GOFLAGS=-count=1") // a cached test notes nothing
			r.WriteFile(".config/tewake/tewake.yaml", "agent: mine\nagents:\n  mine: {command: [sh, '"+filepath.Join(r.Home, "agent")+"']}\ncheck_jobs: 1\n"+logAllowed)
			r.WriteFile("agent", layout.Replace(goOnlyAgent))
			r.WriteFile("plan.md", "| ID | Task |\n|---|---|\n| one | Change the API |\n")
			p := newProject(t, r, layout.Replace(monorepo))
			p.sh(layout.Replace(`(cd './WEB/'; pnpm install --lockfile-only --ignore-scripts); git add -A; git commit -qm Lock`))
			noteInstalls(t, r, "pnpm")

			s := p.tewake("run", "--plan", filepath.Join(r.Home, "plan.md"))
			if files := p.sh("git diff --name-only main " + *s.Branch); files != layout.Replace("API/added.go") {
				t.Errorf("landed:\n%s", files)
			}
			// The base and the task each run every suite once. Each check has a workspace, with one install.
			const want = "go go install agent-1 install check-1 install check-2 install check-3 install check-4 shout shout site site"
			log := p.sh(`sed -E 's,^install .*/((agent|check)-[0-9]+)/.*,install \1,' "$HOME/log" | sort`)
			if got := strings.Join(strings.Fields(log), " "); got != want {
				t.Errorf("ran: %s\nwant: %s", got, want)
			}
		})
	}
}

// addPnpm links the native program of pnpm's package for this platform.
func addPnpm(t *testing.T, r *rig.Rig) {
	t.Helper()
	r.AddNode()
	r.WriteFile(".config/pnpm/config.yaml", "offline: true\nupdateNotifier: false\n")
	found, _ := filepath.Glob(filepath.Join(r.Installed("node_modules/@pnpm"), "exe.*", "pnpm")) // a malformed pattern finds none
	if len(found) == 0 {
		t.Fatal("no pnpm was installed for this platform")
	}
	if err := os.Symlink(found[0], filepath.Join(r.Bin, "pnpm")); err != nil {
		t.Fatal(err)
	}
}

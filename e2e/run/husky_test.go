//go:build e2e

package run_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
)

const huskyProject = `
-- package.json --
{"name": "app", "version": "1.0.0", "scripts": {"prepare": "husky", "test": "node a.js"}}
-- a.js --
-- .husky/pre-commit --
echo ran >>"$HOME/hook.log"
! grep -n debugger *.js
-- .gitignore --
node_modules
`

func TestHuskyHookIsNotBypassed(t *testing.T) {
	server := model.Start(t, func(r *model.Request) model.Reply {
		switch roleOf(r) {
		case "implementer":
			return r.Steps(model.Shell("echo 'debugger;' >a.js"), model.Submit(approval))
		case "debugger":
			if len(r.Results) == 1 && !strings.Contains(r.Results[0].Text, "husky - pre-commit script failed") {
				t.Errorf("the debugger was shown:\n%s", r.Results[0].Text)
			}
			return r.Steps(model.Read(inputOf(r, "check-hooks.md")), model.Shell("echo '// clean' >a.js"), model.Submit(approval))
		}
		return r.Steps(model.Submit(approval))
	})
	r := rig.New(t, "claude", server)
	r.AddNode()
	r.WriteFile(".config/tewake/tewake.yaml", `sandbox: {write: ["~/hook.log"]}`)
	r.WriteFile("plan.md", "| ID | Task |\n|---|---|\n| 1 | Write a |\n")
	p := newProject(t, r, huskyProject)
	p.sh("npm pack --ignore-scripts '" + r.Installed("node_modules/husky") + `'; npm install --save-dev ./husky-*.tgz; npm run prepare
		git add -A; git commit -qm Husky; : >"$HOME/hook.log"`)

	s := p.tewake("run", "--plan", filepath.Join(r.Home, "plan.md"), "--then", "ship")
	if runs := p.sh(`cat "$HOME/hook.log"`); runs != "ran\nran" {
		t.Errorf("the hook: %q, want a refusal and a pass", runs)
	}
	if log := p.sh("git log -p main.." + s.Delivery.Branch); strings.Contains(log, "debugger") || !strings.Contains(log, "+// clean") {
		t.Errorf("committed:\n%s", log)
	}
}

//go:build e2e

package run_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
)

const ownProject = `
-- tewake.yaml --
checks:
  test: test ! -e CLAUDE.local.md
roles:
  implementer: {tools: [mcp__docs]}
-- .gitignore --
CLAUDE.local.md
`

func TestUsersOwnClaudeSetupHoldsInARun(t *testing.T) {
	const instruction, tool = "Name things in the user's own way.", "mcp__docs__lookup"
	var others atomic.Int64
	server := model.Start(t, func(r *model.Request) model.Reply {
		if !strings.Contains(r.System+r.User, instruction) {
			t.Errorf("CLAUDE.local.md did not reach the %s", roleOf(r))
		}
		if roleOf(r) == "implementer" {
			return r.Steps(model.Call(tool, result{}), model.Shell("touch denied.txt"), model.Write("one.txt", "1\n"), model.Submit(approval))
		}
		if others.Add(1); slices.Contains(r.Tools, tool) {
			t.Errorf("%s is offered to the %s", tool, roleOf(r))
		}
		return r.Steps(model.Submit(approval))
	})
	r, docs := rig.New(t, "claude", server), rig.StartMCP(t)
	r.WriteFile("plan.md", "| ID | Task |\n|---|---|\n| one | Write it |\n")
	p := newProject(t, r, ownProject)
	project := filepath.Base(p.dir)
	r.WriteFile(project+"/CLAUDE.local.md", instruction)
	r.WriteFile(project+"/.claude/settings.local.json", `{"permissions":{"deny":["Bash(touch:*)"],"allow":["mcp__docs"]}}`)
	r.WriteFile(".claude.json", fmt.Sprintf(`{"projects":{%q:{"mcpServers":{"docs":%s}}}}`, p.sh("pwd -P"), docs.JSON()))

	out := p.exits(0, "run", "--plan", filepath.Join(r.Home, "plan.md"))

	if !strings.Contains(out, "was denied: Bash touch denied.txt") {
		t.Errorf("the denied call is not reported:\n%s", out)
	}
	if files := p.sh("git diff --name-only main tewake/0001-plan"); files != "one.txt" {
		t.Errorf("landed:\n%s", files)
	}
	if docs.Calls.Load() != 1 || others.Load() == 0 {
		t.Errorf("the user's tool was called %d times, and other roles made %d requests", docs.Calls.Load(), others.Load())
	}
}

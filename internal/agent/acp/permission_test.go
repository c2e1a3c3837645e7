package acp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/sandbox"
)

func TestPermissionFollowsAccess(t *testing.T) {
	const all, inspectors, writers, none = "read inspect write", "inspect write", "write", ""
	for call, allowed := range map[string]string{
		`"kind":"read","locations":[{"path":"INPUTS/diff"}]`: all,
		`"kind":"read","locations":[{"path":"../other"}]`:    writers,
		`"kind":"edit","locations":[{"path":"new/file"}]`:    writers,
		`"kind":"delete"`: writers,
		`"kind":"edit","locations":[{"path":"a"},{"path":"INPUTS/diff"}]`:              none,
		`"kind":"edit","content":[{"type":"diff","path":"link/new","newText":""}]`:     none,
		`"kind":"execute","title":"git status"`:                                        inspectors,
		`"kind":"execute","rawInput":{"command":["/bin/bash","-lc","git log | head"]}`: inspectors,
		`"kind":"execute","title":"git status","rawInput":{"command":"make"}`:          writers,
		`"kind":"execute","title":"tewake submit"`:                                     writers,
		`"kind":"other","title":"mcp__tewake__submit"`:                                 all,
		`"title":"submit (tewake MCP Server)"`:                                         all,
		`"_meta":{"gemini-cli":{"mcp":{"server_name":"tewake","tool_name":"submit"}}}`: all,
		`"kind":"other","title":"forms_submit"`:                                        none,
		`"kind":"other","title":"post(text: tewake submit)"`:                           none,
		`"kind":"other","title":"docs-lookup"`:                                         all,
		`"kind":"fetch"`:                                                               none,
		`"kind":"switch_mode"`:                                                         none,
	} {
		for _, access := range []role.Access{role.Read, role.Inspect, role.Write} {
			req := request(t)
			req.Access, req.Tools = access, []string{"mcp__docs"}
			if err := os.Symlink(t.TempDir(), filepath.Join(req.Dir, "link")); err != nil {
				t.Fatal(err)
			}
			p := succeed(t, req, `begin; permit '"toolCallId":"1",`+strings.ReplaceAll(call, "INPUTS", req.Inputs)+`'; finish; cat`)
			answer, denials := `"optionId":"no"`, 1
			if strings.Contains(allowed, string(access)) {
				answer, denials = `"optionId":"yes"`, 0
			}
			if !strings.Contains(p.heard, answer) || len(p.Denied) != denials {
				t.Errorf("%s, with %s access: want %s, but denied %q", call, access, answer, p.Denied)
			}
		}
	}
}

func TestRequestIsJudgedWithItsCall(t *testing.T) {
	req := request(t)
	req.Access, req.Abilities, req.Tools = role.Read, []role.Ability{role.SearchWeb}, []string{"execute"}
	p := succeed(t, req, `begin
		update tool_call '"toolCallId":"1","kind":"other","title":"tewake-submit"'; permit '"toolCallId":"1","title":"submit","rawInput":{"summary":"ok"}'
		update tool_call '"toolCallId":"2","kind":"read","title":"read"'; permit '"toolCallId":"2","kind":"other"'
		update tool_call '"toolCallId":"3","kind":"edit","title":"write","locations":[{"path":"a.go"}]'; permit '"toolCallId":"3"'
		permit '"toolCallId":"4","kind":"fetch","title":"a page"'
		permit '"toolCallId":"5","kind":"execute","title":"make"'
		request session/request_permission '{"sessionId":"s1","toolCall":{"toolCallId":"6","kind":"execute","title":"ls"},"options":[{"optionId":"ever","kind":"allow_always","name":"Always"}]}'
		finish; cat`)
	if got := strings.Join(p.Denied, "; "); got != "edit a.go; execute ls" || !strings.HasPrefix(p.log, "> submit ok\n") {
		t.Errorf("denied %s, with the log:\n%s", got, p.log)
	}
	p.wantHeard(t, `"outcome":"cancelled"`, "!ever")
}

func TestOnlyLooks(t *testing.T) {
	for _, line := range []string{"git status --short", "git --no-pager log --oneline -5 | head", "ls && cat 'a b'; pwd", "git diff HEAD~1 -- '*.go'"} {
		if !onlyLooks(line) {
			t.Errorf("%q is refused", line)
		}
	}
	for _, line := range []string{
		"", "make", "lsof", "cat a > b", "ls; rm a", "ls & rm a", "ls | sh", "ls\nrm a", "cat $(rm a)", "cat `rm a`", "cat <(rm a)", "A=1 ls",
		"git commit", "git -c core.pager=rm log", "git diff --output=a", `git diff --o""utp a`, `git log "a;ls" --output=b`, `git diff --\output=a`,
	} {
		if onlyLooks(line) {
			t.Errorf("%q is allowed", line)
		}
	}
}

func TestConfinedReaderReadsAllButTheCheckout(t *testing.T) {
	req := request(t)
	req.Access, req.Checkout, req.Sandbox.Kind = role.Read, t.TempDir(), sandbox.Landlock
	for path, want := range map[string]bool{"/usr/include/stdio.h": true, req.Checkout + "/.env": false, filepath.Dir(req.Checkout): false} {
		if got := permits(req, &call{kind: "read", paths: []string{path}}); got != want {
			t.Errorf("reading %s is permitted: %v", path, got)
		}
	}
}

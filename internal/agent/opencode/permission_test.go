package opencode

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/role"
)

// decide judges a call, "TOOL SUBJECT", as OpenCode would from the rules' JSON.
func decide(t *testing.T, rs rules, call string) action {
	t.Helper()
	var read rules
	if err := json.Unmarshal(must(json.Marshal(rs)), &read); err != nil {
		t.Fatal(err)
	}
	tool, subject, _ := strings.Cut(call, " ")
	for _, r := range slices.Backward(read) {
		if covers(r.tool, tool) && covers(r.pattern, subject) {
			return r.action
		}
	}
	return confirm
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestPermissions(t *testing.T) {
	for name, tc := range map[string]struct {
		access          role.Access
		tools           []string
		user            string
		allowed, denied []string
	}{
		"reader": {
			access: role.Read, user: `{"permission":{"*":"allow","edit":"allow","bash":{"rm *":"allow"}}}`,
			allowed: []string{"read a.go", "tewake_submit"}, denied: []string{"edit a.go", "bash rm x", "task general", "deploy"},
		},
		"reviewer": {
			access: role.Inspect, user: `{"permission":{"bash":{"*":"allow","git log *":"deny"}}}`,
			allowed: []string{"bash git diff", "bash git show HEAD"}, denied: []string{"bash git difftool", "bash git log -1", "bash touch x"},
		},
		"allow list": {
			access: role.Inspect, user: `{"permission":{"*":"deny","read":"ask","bash":{"git diff --stat":"allow","git s*":"allow","make":"allow"}}}`,
			allowed: []string{"read a.go", "bash git diff --stat", "bash git status", "tewake_submit", "external_directory /inputs/*"},
			denied:  []string{"grep x", "read .env", "bash git diff", "bash git stash", "bash make"},
		},
		"asks": {
			access: role.Write, user: `{"permission":{"*":"ask","bash":{"git push *":"ask"}}}`,
			allowed: []string{"edit a.go", "bash make", "read .env.example"}, denied: []string{"bash git push", "read .env", "external_directory /etc/*"},
		},
		"masked, and the usual agent's": {
			access: role.Write, user: `{"permission":{"read":{"secrets/*":"***"},"external_directory":{"/lib/*":"allow"}},"agent":{"build":{"permission":{"bash":{"rm *":"deny"}}}}}`,
			allowed: []string{"external_directory /lib/go/*"}, denied: []string{"read secrets/key", "bash rm x"},
		},
		"added": {
			access: role.Inspect, tools: []string{"skill", "bash(make *)", "mcp__my.docs", "mcp__db__query"},
			user:    `{"permission":{"*_delete":"deny","my_docs_move":"ask"}}`,
			allowed: []string{"skill pdf", "bash make test", "bash git log", "my_docs_find", "db_query"},
			denied:  []string{"my_docs_delete", "my_docs_move", "db_drop", "bash rm x"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var user userConfig
			if err := json.Unmarshal([]byte(tc.user), &user); err != nil {
				t.Fatal(err)
			}
			got := settingsFor(agent.Request{Inputs: "/inputs"}, user, grantsFor(tc.access, nil, tc.tools), "").Agents[roleAgent].Permission
			for want, calls := range map[action][]string{allow: tc.allowed, deny: tc.denied} {
				for _, call := range calls {
					if decide(t, got, call) != want {
						t.Errorf("want %s for %q from %s", want, call, must(json.Marshal(got)))
					}
				}
			}
		})
	}
}

func TestOnlyNamedServersStart(t *testing.T) {
	var user userConfig
	if err := json.Unmarshal([]byte(`{"mcp":{"docs":{},"db":{},"browser":{},"off":{"enabled":false}}}`), &user); err != nil {
		t.Fatal(err)
	}
	tools := []string{"mcp__docs", "db_query", "mcp__off", "mcp__unknown__tool"}
	servers := settingsFor(agent.Request{}, user, grantsFor(role.Read, nil, tools), "").Servers
	if browser, set := servers["browser"]; !set || browser.Enabled || len(servers) != 2 {
		t.Errorf("the settings have %+v", servers)
	}
	if warnings := user.missingServers(tools); len(warnings) != 2 {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestUsersContentIsKept(t *testing.T) {
	own := settings{Servers: map[string]serverSettings{"docs": {}}}
	got := must(layOver(`{"permission":{"read":"allow","*":"deny"},"mcp":{"docs":{"url":"u"}}}`, own))
	for _, want := range []string{`"permission":{"read":"allow","*":"deny"}`, `"docs":{"enabled":false,"url":"u"}`} {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %s", got, want)
		}
	}
	if _, err := layOver("{} // comment", own); err == nil || !strings.Contains(err.Error(), contentVar) {
		t.Errorf("JSON with a comment gave %v", err)
	}
}

func TestReaderRunsOnePlainCommand(t *testing.T) {
	for command, want := range map[string]string{
		`printf '%s,' 'a (b)' "c d"`: "a (b),c d,",
		"ls | cat >x":                "Refused",
		">x":                         "Refused",
		"export A=b\nls":             "Refused",
		"ls $A":                      "Refused",
		`git diff --out""put=x`:      "Refused",
	} {
		cmd := exec.Command("sh", "-c", string(readerScript), readerFile, "-c", command)
		cmd.Dir = t.TempDir()
		if out, _ := cmd.CombinedOutput(); !strings.HasPrefix(string(out), want) {
			t.Errorf("%q printed %q, want %q", command, out, want)
		}
	}
}

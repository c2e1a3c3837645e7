package claude

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/agent"
)

func TestRulesMoveToTheWorkspace(t *testing.T) {
	s := setup{home: "/home/u"}
	for rule, want := range map[string][]string{
		"Read(//home/u/app/keys/**)": {"Read(/keys/**)"},
		"Edit(~/app/(a b)/x)":        {"Edit(/(a b)/x)"},
		"Read(//home/*/app/.env)":    {"Read(/.env)"},
		"Read(~/**/*.pem)":           {"Read(/**/*.pem)"},
		"Read(//**/app/x)":           {"Read(/**/app/x)", "Read(/x)"},
		"Edit(~/app)":                {"Edit(/**)"},
		"Bash(/home/u/app/ship:*)":   {"Bash(/pool/ship:*)"},
		"Read(~/app2/x)":             nil,
		"Read(~/.ssh/**)":            nil,
		"Read(/home/u/app/x)":        nil, // one slash is not the root
		"Bash(rm:*)":                 nil,
		"Read":                       nil,
	} {
		if got := s.move(rule, "/home/u/app", "/pool"); !slices.Equal(got, want) {
			t.Errorf("%s becomes %q, want %q", rule, got, want)
		}
	}
}

// homeWith reads the set-up of a user who works in ~/tree, a worktree of ~/main.
func homeWith(t *testing.T, files map[string]string) setup {
	home := t.TempDir()
	for name, text := range files {
		file := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(strings.ReplaceAll(text, "$HOME", home)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return readSetup(agent.Request{Env: []string{"HOME=" + home}, Checkout: home + "/tree", MainCheckout: home + "/main"})
}

func TestWhichServersARoleGets(t *testing.T) {
	for name, tc := range map[string]struct {
		project, settings string
		want              []string
	}{
		"untrusted project approves itself": {`{}`, `{"enableAllProjectMcpServers":true}`, []string{"my.own"}},
		"trusted, not approved":             {`{"hasTrustDialogAccepted":true}`, `{}`, []string{"my.own"}},
		"trusted and approved":              {`{"hasTrustDialogAccepted":true}`, `{"enabledMcpjsonServers":["shared"]}`, []string{"my.own", "shared"}},
		"rejected":                          {`{"enableAllProjectMcpServers":true}`, `{"disabledMcpjsonServers":["shared"]}`, []string{"my.own"}},
		"disabled":                          {`{"disabledMcpServers":["my.own"],"enabledMcpjsonServers":["shared"]}`, `{}`, []string{"shared"}},
	} {
		got := homeWith(t, map[string]string{
			".claude.json":               `{"mcpServers":{"my.own":{},"my":{}},"projects":{"$HOME/main":` + tc.project + `}}`,
			"tree/.mcp.json":             `{"mcpServers":{"shared":{}}}`,
			"tree/.claude/settings.json": tc.settings,
		}).serversFor([]string{"WebFetch", "mcp__my_own__lookup", "mcp__shared"})
		if given := slices.Sorted(maps.Keys(got.given)); !slices.Equal(given, tc.want) || len(got.warnings) != 2-len(given) || got.discover {
			t.Errorf("%s: given %q, want %q; warnings %q, discover %v", name, given, tc.want, got.warnings, got.discover)
		}
	}
}

func TestMainCheckoutsLocalRulesBindAWorktree(t *testing.T) {
	s := homeWith(t, map[string]string{"main/.claude/settings.local.json": `{"permissions":{"deny":["Bash(rm:*)"],"ask":["Read(~/tree/x)"]}}`})
	if got := s.denied("/pool"); !slices.Contains(got, "Bash(rm:*)") || !slices.Contains(got, "Read(/x)") {
		t.Errorf("denied are %q", got)
	}
}

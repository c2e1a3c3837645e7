package copilot

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/role"
)

func TestAddedToolsComeWithWhatTheyNeed(t *testing.T) {
	for tool, want := range map[string]struct{ offered, allowed, server string }{
		"shell(make:*)":       {"bash", "shell(make:*)", ""},
		"url(example.com)":    {"web_fetch", "url(example.com)", ""},
		"web_fetch":           {"web_fetch", "url", ""},
		"web_search":          {"web_search", "github-mcp-server(web_search)", githubServer},
		"mcp__docs":           {"docs", "docs", "docs"},
		"mcp__docs__look__up": {"docs-look__up", "docs(look__up)", "docs"},
	} {
		p := permissionsFor(role.Read, nil, []string{tool})
		if !slices.Contains(p.offered, want.offered) || !slices.Equal(p.allowed, []string{"tewake(submit)", want.allowed}) ||
			want.server != "" && !slices.Contains(p.servers, want.server) || !slices.Contains(p.denied, "write") {
			t.Errorf("%s gives %+v", tool, p)
		}
	}
}

func TestTrustFollowsTheCheckout(t *testing.T) {
	home := t.TempDir()
	write(t, filepath.Join(home, "config.json"), "// This file is managed automatically.\n"+`{"trustedFolders":["/src/app"]}`)
	for _, tc := range []struct {
		checkout, main string
		want           bool
	}{
		{"/src/app", "", true},
		{"/src/app/nested", "", true},
		{"/worktree", "/src/app", true},
		{"/src/app2", "", false},
		{"/src", "", false},
	} {
		req := agent.Request{Dir: t.TempDir(), Checkout: tc.checkout, MainCheckout: tc.main, Env: []string{"COPILOT_HOME=" + home}}
		if got := readSetup(req).trusted; got != tc.want {
			t.Errorf("%+v: trusted is %v", tc, got)
		}
	}
}

package app

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tewake/tewake/internal/config"
)

func TestATokenIsThatOfItsHost(t *testing.T) {
	all := []string{"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GITEA_TOKEN", "OWN"}
	github, gitea := config.Forge{Kind: config.GitHub}, config.Forge{Kind: config.Gitea}
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "gh"), []byte("#!/bin/sh\necho \"gh $*\"\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	for _, c := range []struct {
		host  string
		forge config.Forge
		set   []string // each to its own name
		want  string
	}{
		{"github.com", github, all, "GH_TOKEN"},
		{"github.com", github, all[1:], "GITHUB_TOKEN"},
		{"github.com", github, all[2:], "gh auth token --hostname=github.com"},
		{"git.invalid", github, all, "GH_ENTERPRISE_TOKEN"},
		{"git.invalid", github, all[3:], "GITHUB_ENTERPRISE_TOKEN"},
		{"git.invalid", github, all[:2], "gh auth token --hostname=git.invalid"},
		{"git.invalid", gitea, all, "GITEA_TOKEN"},
		{"git.invalid", gitea, all[:4], ""},
		{"github.com", config.Forge{Kind: config.GitHub, TokenEnv: "OWN"}, all, "OWN"},
		{"github.com", config.Forge{Kind: config.GitHub, TokenEnv: "OWN"}, all[:5], ""},
	} {
		for _, name := range all {
			t.Setenv(name, "")
		}
		for _, name := range c.set {
			t.Setenv(name, name)
		}
		if got, _, err := forgeToken(t.Context(), c.host, c.forge); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s on %s with %q: got %q (%v), want %q", c.forge.Kind, c.host, c.set, got, err, c.want)
		}
	}
}

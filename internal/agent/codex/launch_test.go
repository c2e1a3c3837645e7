package codex

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"pgregory.net/rapid"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/role"
)

func TestQuoteGivesTOML(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.String().Draw(t, "text")
		var got struct{ Key string }
		if err := toml.Unmarshal([]byte("Key="+quote(want)), &got); err != nil || got.Key != want {
			t.Fatalf("%s reads as %q (%v)", quote(want), got.Key, err)
		}
	})
}

func TestWriterGetsCachesButNoOtherWork(t *testing.T) {
	home := t.TempDir()
	in := func(name string) string { return filepath.Join(home, name) }
	for name, text := range map[string]string{"go": "", "npm": "", "uv": "", "goenv": "GOMODCACHE=" + in("modules") + "\n"} {
		if err := os.WriteFile(in(name), []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	req := agent.Request{
		Access: role.Write, Dir: in("cache/tewake/1/work"), Checkout: in("project"), Scratch: t.TempDir(),
		Env: []string{
			"HOME=" + home, "PATH=" + home, "TMPDIR=" + home, "GOENV=" + in("goenv"), "GOCACHE=" + in("cache/go"),
			"GOPATH=" + in("gopath"), "UV_CACHE_DIR=" + in("cache"), "npm_config_cache=" + in("project/.npm"),
		},
		Submit: func() (agent.Endpoint, error) { return agent.Endpoint{URL: "url", Token: "the-token"}, nil },
	}

	p, err := launch(req)
	if err != nil {
		t.Fatal(err)
	}

	var writable []string
	for _, arg := range p.Args {
		if dir, ok := strings.CutPrefix(arg, "--add-dir="); ok {
			writable = append(writable, dir)
		}
	}
	for dir, want := range map[string]bool{"cache/go": true, "modules": true, "gopath/pkg/sumdb": true, "cache": false, "project/.npm": false} {
		if slices.Contains(writable, in(dir)) != want {
			t.Errorf("%s is wrong among the writable %q", dir, writable)
		}
	}
	if tmp := proc.Getenv(p.Env, "TMPDIR"); !stream.Contains(req.Scratch, tmp) {
		t.Errorf("TMPDIR is %s", tmp)
	}
	if strings.Contains(strings.Join(p.Args, " "), "the-token") || proc.Getenv(p.Env, tokenVar) != "the-token" {
		t.Errorf("the token is not in the environment alone: %q", p.Args)
	}
}

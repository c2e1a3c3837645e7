package gemini

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/sandbox"
)

// account returns a reader's turn for a user with the given files, in which ~
// stands for the home.
func account(t *testing.T, files map[string]string) (agent.Request, home) {
	h := home{users: t.TempDir()}
	req := agent.Request{
		Access: role.Read, System: "The role.", Env: []string{"HOME=" + h.users}, Scratch: t.TempDir(),
		Dir: filepath.Join(h.users, "work"), Checkout: filepath.Join(h.users, "src", "app"),
		Submit: func() (agent.Endpoint, error) {
			return agent.Endpoint{URL: "http://127.0.0.1:1/mcp", Token: "secret"}, nil
		},
	}
	h.own = filepath.Join(req.Scratch, "home")
	for name, text := range files {
		path := filepath.Join(h.users, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(strings.ReplaceAll(text, "~", h.users)), 0o600))
	}
	return req, h
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func TestHomeHasTheUsersFilesAndWritesNone(t *testing.T) {
	files := map[string]string{
		".gemini/settings.json": `{/* a */ "url": "https://x/*y*/", // b
			"mcp": {"allowed": ["docs"], "excluded": ["old"]}, "mcpServers": {"docs": {}, "other": {}}}`,
		".gemini/GEMINI.md": "Mine. @a/b.txt @../outside.md", ".gemini/a/b.txt": "@./b.txt", ".gemini/a/c": "c",
		".gemini/oauth_creds.json": "login", "outside.md": "o", "work/.gemini/settings.json": `{"mcpServers": {"shared": {}}}`,
	}
	req, h := account(t, files)
	req.Tools = []string{"mcp__docs"}
	for range 2 { // the second meets the links of the first
		process, _, err := launch(req)
		must(t, err)
		if strings.Contains(fmt.Sprint(process.Args, process.Env), "secret") {
			t.Errorf("the token is in %+v", process)
		}
	}

	for name, text := range files {
		if got := read(t, filepath.Join(h.users, name)); got != text {
			t.Errorf("the user's %s became %q", name, got)
		}
	}
	if got := read(t, h.path("GEMINI.md")) + read(t, h.path("a/c")) + read(t, h.path("oauth_creds.json")); got != "The role.\n\n"+files[".gemini/GEMINI.md"]+"clogin" {
		t.Errorf("the turn reads %q", got)
	}
	settings, err := readObject(h.path(settingsFile))
	must(t, err)
	got := fmt.Sprint(get[string](settings, "url"), get[[]string](settings, "mcp", "allowed"), get[[]string](settings, "mcp", "excluded"))
	if want := "https://x/*y*/[docs tewake] [old other shared]"; got != want {
		t.Errorf("the settings hold %s, want %s", got, want)
	}
}

func TestRefusals(t *testing.T) {
	const trust = ".gemini/trustedFolders.json"
	for _, tc := range []struct{ file, text, want string }{
		{".gemini/settings.json", `{"a":`, "settings.json cannot be read"},
		{".gemini/settings.json", `null`, "not an object"},
		{"work/.gemini/settings.json", `{"mcp": {"allowed": ["docs"]}}`, `add "tewake" to mcp.allowed`},
		{trust, `{"~": "TRUST_FOLDER", "~/src": "DO_NOT_TRUST"}`, "not to trust"},
		{trust, `{"~/src/app": "DO_NOT_TRUST"}`, "not to trust"},
		{trust, `{"~": "DO_NOT_TRUST", "~/src/other": "TRUST_PARENT"}`, ""},
		{trust, `{"~/src/ap": "DO_NOT_TRUST"}`, ""},
	} {
		req, _ := account(t, map[string]string{tc.file: tc.text})
		_, _, err := launch(req)
		if (err == nil) != (tc.want == "") || err != nil && (kindOf(err) != agent.Crash || !strings.Contains(err.Error(), tc.want)) {
			t.Errorf("%s gave %v, want %q", tc.text, err, tc.want)
		}
	}
}

func TestUsersPolicyFlagDoesNotDropTheRoles(t *testing.T) {
	req, h := account(t, nil)
	req.Args = []string{"--policy", "mine.toml"}
	if args := arguments(req, h); !slices.Contains(args, "--policy="+h.path(policyFile)) {
		t.Errorf("the command line is %q", args)
	}
}

func TestMalformedToolsAreLeftOutWithAWarning(t *testing.T) {
	plain, _ := policyFor(agent.Request{Access: role.Read})
	tools := []string{"Bash(make:*)", "run_shell_command()", "run_shell_command(make", "mcp__", "mcp__docs__", ""}
	if got, warnings := policyFor(agent.Request{Access: role.Read, Tools: tools}); !slices.Equal(got.Rules, plain.Rules) || len(warnings) != len(tools) {
		t.Errorf("got %+v and %q", got, warnings)
	}
}

func TestFenceOutgrowsTheTextsOwn(t *testing.T) {
	if got := literal("```go\n```\nan @word"); got != "````\n```go\n```\nan @word\n````" {
		t.Errorf("got %q", got)
	}
}

func TestHomeGetsNoCopyOfAHiddenFile(t *testing.T) {
	req, h := account(t, map[string]string{".ssh/id": `{"key":1}`, ".gemini/own.md": ""})
	req.Sandbox = sandbox.Policy{Mechanism: sandbox.Mechanism{Kind: sandbox.Landlock}, Hide: []string{sandbox.Resolve(h.users) + "/.ssh"}}
	must(t, os.Symlink("../.ssh/id", h.usersPath(instructionsFile)))
	_, _, err := launch(req)
	must(t, err)
	if got := read(t, h.path(instructionsFile)); strings.Contains(got, "key") {
		t.Errorf("the instructions are %q", got)
	}

	must(t, os.Symlink("../.ssh/id", h.usersPath(settingsFile)))
	if _, _, err := launch(req); err == nil {
		t.Error("the hidden file was taken for settings")
	}
}

package isolate_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/isolate"
	"github.com/tewake/tewake/internal/proc"
)

// A machine is a folder with a user's checkout, "my repo", and a workspace of it, "ws".
type machine struct {
	t    *testing.T
	top  string
	repo *git.Repo
	ws   isolate.Workspace
}

func newMachine(t *testing.T) *machine {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	m := &machine{t: t, top: top}
	m.sh(`mkdir -p 'my repo' 'my repo2' home/bin; ln -s 'my repo' link; cd 'my repo'; git init -q
		mkdir src bin .scripts; touch src/a .scripts/a
		printf '#!/bin/sh\necho "$0"\n' >bin/tool; chmod +x bin/tool
		git add -A; git -c user.name=Test -c user.email=test@example.invalid commit -qm Start
		git worktree add -q --detach ../other; git worktree add -q --detach .trees/inner; git clone -q . ../ws
		mkdir -p .tools/bin node_modules/.bin build/bin build/lib jdk/bin jdk/legal envs/a/bin envs/a/conda-meta deps/kit/.git`)
	m.repo, err = git.Open(t.Context(), filepath.Join(top, "my repo"))
	if err != nil {
		t.Fatal(err)
	}
	m.ws = isolate.Workspace{Dir: filepath.Join(top, "ws"), Private: filepath.Join(top, "private")}
	m.ws.Commit, err = m.repo.Head(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func (m *machine) sh(script string, env ...string) string {
	m.t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = m.top
	command.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + m.top, "GIT_CONFIG_NOSYSTEM=1"}, env...)
	output, err := command.CombinedOutput()
	if err != nil {
		m.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

// expand replaces ~ with the machine's folder.
func (m *machine) expand(s string) string { return strings.ReplaceAll(s, "~", m.top) }

func (m *machine) env(entries ...string) []string {
	m.t.Helper()
	for i, entry := range entries {
		entries[i] = m.expand(entry)
	}
	env, err := isolate.New(m.repo, entries).Env(m.t.Context(), m.ws)
	if err != nil {
		m.t.Fatal(err)
	}
	return env
}

func TestVariablesLeadToTheWorkspace(t *testing.T) {
	const same = "(unchanged)"
	m := newMachine(t)
	for entry, want := range map[string]string{
		"ROOT=~/my repo":                                  "~/ws",
		"ROOT=~/my repo/":                                 "~/ws/",
		"PYTHONPATH=/a:~/my repo/src::lib":                "/a:~/ws/src::lib",
		"CLASSPATH=~/my repo/build/lib/*:~/my repo":       "~/ws/build/lib/*:~/ws",
		"GOWORK=~/link/go.work":                           "~/ws/go.work",
		"GOFLAGS=-v -modfile=~/my repo/go.mod -tags=a":    "-v -modfile=~/ws/go.mod -tags=a",
		"CFLAGS=-I~/my repo/src -I~/link -O2":             "-I~/ws/src -I~/ws -O2",
		`NODE_OPTIONS=--require "~/my repo/src/a"`:        `--require "~/ws/src/a"`,
		"DATABASE_URL=sqlite:///~/my repo/dev.db":         "sqlite:///~/ws/dev.db",
		"LUA_PATH=~/my repo/?.lua;~/my repo/src/?.lua;;":  "~/ws/?.lua;~/ws/src/?.lua;;",
		"BUNDLE_GEMFILE=~/other/Gemfile":                  "~/ws/Gemfile",
		"BUNDLE_GEMFILE=~/my repo/.trees/inner/Gemfile":   "~/ws/Gemfile",
		"SCRIPTS=~/my repo/.scripts":                      "~/ws/.scripts",
		"PATH=~/my repo/node_modules/.bin:~/link/bin:/x":  "~/ws/node_modules/.bin:~/ws/bin:/x",
		"PATH=~/my repo/build/bin":                        "~/ws/build/bin",
		"PATH=~/my repo/.tools/bin:~/my repo/envs/a/bin":  "~/ws/.tools/bin:~/my repo/.tools/bin:~/ws/envs/a/bin:~/my repo/envs/a/bin",
		"DIRENV_DIR=-~/my repo":                           "",
		"OLDPWD=~/my repo":                                "",
		"JAVA_HOME=~/my repo/jdk":                         same,
		"KIT=~/my repo/deps/kit/lib":                      same,
		"CODEX_HOME=~/my repo/.scripts":                   same,
		"GOOGLE_APPLICATION_CREDENTIALS=~/my repo/a.json": same,
		"NEIGHBOUR=~/my repo2/src":                        same,
		"NEIGHBOUR=~/my repo/../my repo2":                 same,
		"LONGER=/mnt~/my repo":                            same,
		"ADDRESS=https://example.invalid~/link":           same,

		"CARGO_TARGET_DIR=~/shared":              "~/private/cargo_target_dir",
		"CARGO_TARGET_DIR=../shared":             "~/private/cargo_target_dir",
		"CARGO_TARGET_DIR=~/my repo/.target":     "~/ws/.target",
		"CARGO_TARGET_DIR=out":                   same,
		"UV_PROJECT_ENVIRONMENT=~/my repo2/venv": "~/private/uv_project_environment",
	} {
		name, value, _ := strings.Cut(entry, "=")
		if want == same {
			want = value
		}
		if got := proc.Getenv(m.env(entry), name); got != m.expand(want) {
			t.Errorf("%s became %q, want %q", entry, got, m.expand(want))
		}
	}
}

func TestSharedCargoFolder(t *testing.T) {
	m := newMachine(t)
	m.sh(`mkdir home/.cargo; printf '[build]\ntarget-dir = "shared"\nbuild-dir = "/b/{workspace-path-hash}"' >home/.cargo/config.toml`)
	env := m.env("HOME=~/home", "PATH=~/home/shared/debug:/x")
	for name, want := range map[string]string{
		"CARGO_BUILD_TARGET_DIR": "~/private/cargo_build_target_dir",
		"CARGO_BUILD_BUILD_DIR":  "",
		"PATH":                   "~/private/cargo_build_target_dir/debug:/x",
	} {
		if got := proc.Getenv(env, name); got != m.expand(want) {
			t.Errorf("%s is %q, want %q", name, got, m.expand(want))
		}
	}
}

func TestHomeAndWorkspaceInTheCheckout(t *testing.T) {
	m := newMachine(t)
	m.ws.Dir = m.expand("~/my repo/cache/ws")
	env := m.env("HOME=~/my repo", "GOPATH=~/my repo/go", "SOURCE=~/my repo/src")
	for name, want := range map[string]string{"HOME": "~/my repo", "GOPATH": "~/my repo/go", "SOURCE": "~/my repo/cache/ws/src"} {
		if got := proc.Getenv(env, name); got != m.expand(want) {
			t.Errorf("%s is %q, want %q", name, got, m.expand(want))
		}
	}
}

func TestProgramLinkedIntoTheCheckout(t *testing.T) {
	m := newMachine(t)
	m.sh(`ln -s "$PWD/link/bin/tool" home/bin/tool`)
	env := m.env("PATH=~/home/bin")
	if got := m.sh("tool", env...); got != m.expand("~/ws/bin/tool") {
		t.Errorf("the program that ran was %s", got)
	}
	m.sh("rm ws/bin/tool")
	m.sh("! tool", env...)
}

func TestProgramsOfAnEnvironmentThatIsNotActive(t *testing.T) {
	m := newMachine(t)
	m.sh(`cd 'my repo'; mkdir -p .venv/bin; touch .venv/pyvenv.cfg; cp bin/tool .venv/bin/python; cp bin/tool .venv/bin/pytest`)
	isolator := isolate.New(m.repo, []string{m.expand("PATH=~/link/bin")})
	for program, want := range map[string]bool{"tool": true, "pytest": true, "ruff": false} {
		if got := isolator.Installed(t.Context(), program); got != want {
			t.Errorf("Installed(%s) = %t", program, got)
		}
	}
}

package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// The tests of this package use tewake as people do: the real binary and real
// git, with the scripted agent of agent_test.go.

func TestMain(m *testing.M) {
	// Scenarios mostly wait for child processes.
	if err := flag.Set("test.parallel", "4"); err != nil {
		panic(err)
	}
	testscript.Main(m, map[string]func(){"tewake": main, "scripted": scriptedAgent, "designer": designer, "after": after})
}

func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:                "testdata/script",
		Cmds:               commands,
		RequireUniqueNames: true,
		Setup: func(e *testscript.Env) error {
			env, err := environment(e.WorkDir)
			e.Vars, e.Cd = append(e.Vars, env...), filepath.Join(e.WorkDir, "repo")
			e.Values[sceneKey{}] = &scene{work: e.WorkDir}
			e.Defer(func() {
				if complaints := unplayed(e.WorkDir); len(complaints) > 0 && !t.Failed() {
					e.T().Fatal(strings.Join(complaints, "\n"))
				}
			})
			return err
		},
		Condition: func(name string) (bool, error) {
			if name != "new-fixture" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return *newFixture, nil
		},
	})
}

// tools is all that a scenario finds on its PATH, so that no real agent is there.
var tools = strings.Fields("tewake scripted designer after git sh cat chmod cp dirname env grep kill ln ls mkdir mv nohup rm sed sleep sort tr wc")

// environment prepares work for a scenario, and returns all of its variables.
func environment(work string) ([]string, error) {
	for _, dir := range []string{"bin", "repo", "parts", "requests", "home/.config/tewake", "tmp"} {
		if err := os.MkdirAll(filepath.Join(work, dir), 0o777); err != nil {
			return nil, err
		}
	}
	for _, tool := range tools {
		path, err := exec.LookPath(tool)
		if err != nil && tool == "kill" { // the shell has its own
			continue
		}
		if err == nil {
			err = os.Symlink(path, filepath.Join(work, "bin", tool))
		}
		if err != nil {
			return nil, err
		}
	}
	for name, content := range map[string]string{
		"home/.config/tewake/tewake.yaml": "agents:\n  scripted: {command: [scripted]}\ncheck_jobs: 2\n",
		"home/.gitconfig":                 "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n",
		"turns":                           "",
	} {
		if err := os.WriteFile(filepath.Join(work, name), []byte(content), 0o666); err != nil {
			return nil, err
		}
	}
	return []string{
		"WORK=" + work, "PATH=" + filepath.Join(work, "bin"), "HOME=" + filepath.Join(work, "home"),
		"XDG_CACHE_HOME=" + filepath.Join(work, "cache"), "TMPDIR=" + filepath.Join(work, "tmp"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + work, "GORACE=atexit_sleep_ms=0",
	}, nil
}

// Package scenario lets tests use tewake as people do: the real binary and real
// git, with a scripted agent and nothing of the machine's own set-up.
package scenario

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tewake/tewake/internal/cli"
	"github.com/tewake/tewake/internal/sandbox"
)

// Main is a TestMain. The test binary then poses as tewake.
func Main(m *testing.M) {
	// Scenarios mostly wait for child processes.
	if err := flag.Set("test.parallel", "4"); err != nil {
		panic(err)
	}
	tewake := func() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
	testscript.Main(withAgent{m}, map[string]func(){"tewake": tewake})
}

// withAgent runs tests with the scripted agent beside tewake, in the folder that
// testscript has put first on PATH and will remove.
type withAgent struct{ *testing.M }

func (m withAgent) Run() int {
	bin := filepath.SplitList(os.Getenv("PATH"))[0]
	const here = "github.com/tewake/tewake/internal/scenario/"
	out, err := exec.Command("go", "build", "-buildvcs=false", "-o", bin, here+"scripted", here+"without", here+"network").CombinedOutput()
	if err = errors.Join(err, os.Symlink("scripted", filepath.Join(bin, "designer")), os.Symlink("scripted", filepath.Join(bin, "after"))); err != nil {
		fmt.Fprintf(os.Stderr, "build the scripted agent: %v\n%s", err, out)
		return 1
	}
	return m.M.Run()
}

// Word is a command of scenarios.
type Word = func(ts *testscript.TestScript, negated bool, args []string)

// Run plays each txtar file of dir, which may use more words than the usual.
func Run(t *testing.T, dir string, more map[string]Word) {
	words := maps.Clone(commands)
	maps.Copy(words, more)
	testscript.Run(t, testscript.Params{
		Dir:                dir,
		Cmds:               words,
		RequireUniqueNames: true,
		Setup: func(e *testscript.Env) error {
			env, err := environment(e.WorkDir)
			e.Vars, e.Cd = append(e.Vars, env...), filepath.Join(e.WorkDir, "repo")
			e.Values[sceneKey{}] = &scene{work: e.WorkDir}
			e.Defer(func() {
				if own, ok := e.T().(interface{ Skipped() bool }); ok && own.Skipped() {
					return
				}
				if complaints := unplayed(e.WorkDir); len(complaints) > 0 && !t.Failed() {
					e.T().Fatal(strings.Join(complaints, "\n"))
				}
			})
			return err
		},
		Condition: func(name string) (bool, error) {
			switch name {
			case "new-fixture":
				return *newFixture, nil
			case "sandbox":
				return mechanism().Confines(), nil
			case "namespaces", "Landlock": // it works here, with the port filter
				found, err := sandbox.ProbeKind(context.Background(), sandbox.Kind(name))
				return err == nil && found.OwnPorts, nil
			}
			return false, fmt.Errorf("unknown condition %q", name)
		},
	})
}

// tools is all that a scenario finds on its PATH, so that no real agent is there.
var tools = strings.Fields("tewake scripted designer after without network git sh cat chmod cp dirname env grep kill ln ls mkdir mv nohup rm sed sleep sort tr wc")

// mechanism is this machine's sandbox, if it has one.
var mechanism = sync.OnceValue(func() sandbox.Mechanism {
	found, _ := sandbox.Probe(context.Background())
	return found
})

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
	// Parts and checks leave records in work. The repository, the home folder and the
	// workspaces in it stay protected, except under Landlock. $PROTECTED says which.
	recordsAllowed := fmt.Sprintf("sandbox: {write: [%q]}\n", work)
	for name, content := range map[string]string{
		"home/.config/tewake/tewake.yaml": "agents:\n  scripted: {command: [scripted]}\ncheck_jobs: 2\n" + recordsAllowed,
		"home/.gitconfig":                 "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n",
		"turns":                           "",
	} {
		if err := os.WriteFile(filepath.Join(work, name), []byte(content), 0o666); err != nil {
			return nil, err
		}
	}
	if !mechanism().Confines() { // the user has answered no_sandbox
		if err := os.MkdirAll(filepath.Join(work, "home/.local/state/tewake/no-sandbox"), 0o777); err != nil {
			return nil, err
		}
	}
	return []string{
		fmt.Sprint("PROTECTED=", mechanism().Confines() && mechanism().Kind != sandbox.Landlock),
		"WORK=" + work, "PATH=" + filepath.Join(work, "bin"), "HOME=" + filepath.Join(work, "home"),
		"XDG_CACHE_HOME=" + filepath.Join(work, "cache"), "TMPDIR=" + filepath.Join(work, "tmp"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + work, "GORACE=atexit_sleep_ms=0",
	}, nil
}

// unplayed returns what a strict agent holds against a finished scenario.
func unplayed(work string) (complaints []string) {
	if text, err := os.ReadFile(filepath.Join(work, "complaints")); err == nil {
		complaints = append(complaints, string(text))
	}
	played, _ := os.ReadFile(filepath.Join(work, "played")) // absent if none was
	parts, _ := os.ReadDir(filepath.Join(work, "parts"))
	for _, part := range parts {
		if !slices.Contains(strings.Split(string(played), "\n"), part.Name()) {
			complaints = append(complaints, "the part "+part.Name()+" was never played")
		}
	}
	return complaints
}

//go:build e2e

// Package testrun_test watches real test runners.
//
// Each file of testdata is a project, with commands at its top:
//
//	use PROGRAM...   the project needs these
//	slow             what follows runs only under `scripts/e2e -all`
//	uncached         what follows runs with testrun.Uncached
//	report PATTERN   the report of the commands that follow
//	$ LINE           a check, followed by what is expected of it:
//	  passed 2, skipped 0[, partial]   or: nil
//	  failed NAME | PATH | PART OF THE MESSAGE
//	  log PART OF THE LOG
//	  nolog WHAT IS NOT IN THE LOG
//	  empty RUNNER                     toolchain.NoTests recognises the log
//
// A check that got hooks also runs unwatched, and must exit the same way.
package testrun_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/testrun"
	"github.com/tewake/tewake/internal/toolchain"
)

func TestRunners(t *testing.T) {
	names, err := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	must(t, err)
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			must(t, err)
			p := newProject(t, archive)
			for line := range strings.Lines(string(archive.Comment)) {
				p.play(strings.TrimSpace(line))
			}
			p.expectNoOtherFailures()
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// linkedFolder makes a folder whose path has a symbolic link, as temporary folders have on macOS.
func linkedFolder(t *testing.T, name string) string {
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(t.TempDir(), link))
	must(t, os.Mkdir(filepath.Join(link, name), 0o700))
	return filepath.Join(link, name)
}

// A project holds the outcome of its latest check.
type project struct {
	t      *testing.T
	root   string
	bin    string
	env    []string
	spec   check.Spec
	tests  *check.Tests
	log    string
	code   int
	failed int // how many of tests.Failed have been expected
}

func newProject(t *testing.T, archive *txtar.Archive) *project {
	p := &project{t: t, root: linkedFolder(t, "my project"), bin: t.TempDir()}
	must(t, txtar.Write(archive, p.root))
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	must(t, err)
	p.env = []string{
		"PATH=" + p.bin + ":/usr/bin:/bin", "HOME=" + t.TempDir(), "CI=true", "NO_COLOR=1",
		"GOCACHE=" + strings.TrimSpace(string(cache)), "GOPROXY=off", "GOTOOLCHAIN=local",
		"npm_config_offline=true", "npm_config_update_notifier=false", "UV_OFFLINE=1", "DENO_NO_UPDATE_CHECK=1",
		"COMPOSER_DISABLE_NETWORK=1", "COMPOSER_ALLOW_SUPERUSER=1",
	}
	return p
}

func (p *project) play(line string) {
	word, rest, _ := strings.Cut(line, " ")
	switch word {
	case "", "#":
	case "use":
		for _, program := range strings.Fields(rest) {
			p.use(program)
		}
	case "slow":
		if testing.Short() {
			p.expectNoOtherFailures()
			p.t.Skip("the rest runs under scripts/e2e -all")
		}
	case "uncached":
		p.env = testrun.Uncached(p.env)
	case "report":
		p.spec.Report = rest
	case "$":
		p.expectNoOtherFailures()
		p.spec.Run = rest
		p.watch()
	case "passed", "nil":
		p.expect(summary(p.tests) == line, "want %s", line)
	case "failed":
		p.expectFailure(strings.Split(rest, "|"))
	case "log":
		p.expect(strings.Contains(p.log, rest), "the log lacks %q", rest)
	case "empty":
		spec := check.Spec{Runner: rest}
		p.expect(toolchain.NoTests(spec, p.code, p.log), "the log does not show an empty suite")
	case "nolog":
		p.expect(!strings.Contains(p.log, rest), "the log has %q", rest)
	default:
		p.t.Fatalf("unknown line %q", line)
	}
}

// use makes a program available, from .tools or else from the machine.
func (p *project) use(program string) {
	tools, err := filepath.Abs(filepath.Join("..", "..", ".tools"))
	must(p.t, err)
	if program == "node_modules" {
		must(p.t, os.Symlink(filepath.Join(tools, "js-test-runners", "node_modules"), filepath.Join(p.root, "node_modules")))
		return
	}
	if program == "node24" {
		must(p.t, os.Remove(filepath.Join(p.bin, "node")))
		must(p.t, os.Symlink(filepath.Join(tools, "later-node", "24", "bin", "node"), filepath.Join(p.bin, "node")))
		return
	}
	var installed []string
	for _, pattern := range []string{"*/bin", "node_modules/.bin", "js-test-runners/node_modules/.bin"} {
		found, err := filepath.Glob(filepath.Join(tools, pattern, program))
		must(p.t, err)
		installed = append(installed, found...)
	}
	if len(installed) == 0 {
		path, err := exec.LookPath(program)
		if err != nil {
			p.t.Fatalf("%s is not installed; run the tests with scripts/e2e", program)
		}
		installed = []string{path}
	}
	must(p.t, os.Symlink(installed[0], filepath.Join(p.bin, program)))
	if program == "java" {
		p.env = append(p.env, "JAVA_HOME="+filepath.Join(tools, "java", "lib", "jvm"), "GRADLE_USER_HOME="+p.t.TempDir())
	}
}

func (p *project) watch() {
	scratch := linkedFolder(p.t, "it's scratch")
	watcher, err := testrun.Watch(p.spec, p.root, scratch, p.env)
	must(p.t, err)
	var log bytes.Buffer
	output := watcher.Output(&log)
	p.code = p.run(watcher.Line, watcher.Env, output)
	must(p.t, output.Close())
	p.log = log.String()
	p.failed = 0
	p.tests, err = watcher.Tests()
	p.expect(err == nil, "%v", err)
	if watcher.Line != p.spec.Run || !slices.Equal(watcher.Env, p.env) {
		plainCode := p.run(p.spec.Run, p.env, io.Discard)
		p.expect(p.code == plainCode, "it exits with %d, and with %d unwatched", p.code, plainCode)
	}
	p.expect(!strings.Contains(p.log, "tewake"), "the log shows the hooks")
}

func (p *project) run(line string, env []string, output io.Writer) int {
	command := exec.CommandContext(p.t.Context(), "sh", "-c", line)
	command.Dir = p.root
	command.Env = env
	command.Stdout = output
	command.Stderr = output
	var exit *exec.ExitError
	if err := command.Run(); !errors.As(err, &exit) {
		must(p.t, err)
	}
	return command.ProcessState.ExitCode()
}

func summary(tests *check.Tests) string {
	if tests == nil {
		return "nil"
	}
	line := fmt.Sprintf("passed %d, skipped %d", tests.Passed, tests.Skipped)
	if tests.Partial {
		line += ", partial"
	}
	return line
}

func (p *project) expectFailure(fields []string) {
	p.expect(p.tests != nil && p.failed < len(p.tests.Failed), "want the failure %q too", fields[0])
	got := p.tests.Failed[p.failed]
	p.failed++
	name, path, message := strings.TrimSpace(fields[0]), strings.TrimSpace(fields[1]), strings.TrimSpace(fields[2])
	p.expect(got.Name == name && got.Path == path && strings.Contains(got.Message, message), "want the failure %q", fields)
}

func (p *project) expectNoOtherFailures() {
	p.expect(p.tests == nil || p.failed == len(p.tests.Failed), "want only %d failures", p.failed)
}

func (p *project) expect(ok bool, format string, args ...any) {
	if ok {
		return
	}
	got := summary(p.tests)
	if p.tests != nil {
		for _, test := range p.tests.Failed {
			got += fmt.Sprintf("\nfailed %s | %s | %q", test.Name, test.Path, test.Message)
		}
	}
	p.t.Fatalf("$ %s\n%s\ngot %s\nlog:\n%s", p.spec.Run, fmt.Sprintf(format, args...), got, p.log)
}

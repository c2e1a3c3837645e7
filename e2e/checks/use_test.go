//go:build e2e

package checks_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// companions names the programs that a program starts.
var companions = map[string]string{
	"cc":       "as ld",
	"cargo":    "rustc rustdoc cc",
	"cmake":    "ctest make cc uname ar ranlib",
	"mvn":      "java uname expr",
	"gradle":   "java uname xargs echo",
	"composer": "php",
	"bundle":   "ruby rake",
	"mix":      "elixir erl basename readlink cut uname",
	"mise":     "bash",
	"pnpm":     "node",
	"yarn":     "node",
}

// settings holds the variables that keep a program off the network.
var settings = map[string]string{
	"cargo":    "CARGO_NET_OFFLINE=true",
	"composer": "COMPOSER_DISABLE_NETWORK=1 COMPOSER_ALLOW_SUPERUSER=1",
	"deno":     "DENO_NO_UPDATE_CHECK=1",
	"mise":     "MISE_OFFLINE=1",
	"mix":      "LANG=C.UTF-8",
}

// use is the word `use PROGRAM...`, which puts real programs on a scenario's PATH.
// Each comes from an environment that scripts/toolchains installed, or else from
// the machine. None may be an agent.
func use(ts *testscript.TestScript, _ bool, programs []string) {
	moveHome(ts)
	for _, program := range programs {
		path := locate(ts, program)
		err := os.Symlink(path, filepath.Join(ts.Getenv("WORK"), "bin", program))
		if !errors.Is(err, fs.ErrExist) {
			ts.Check(err)
		}
		use(ts, false, strings.Fields(companions[program]))
		for _, setting := range strings.Fields(settings[program]) {
			name, value, _ := strings.Cut(setting, "=")
			ts.Setenv(name, value)
		}
		switch program {
		case "go":
			// A cache of its own would have each scenario compile the standard library.
			ts.Setenv("GOCACHE", goEnv(ts, "GOCACHE"))
			ts.Setenv("GOPROXY", "off")
			ts.Setenv("GOTOOLCHAIN", "local")
		case "java":
			ts.Setenv("JAVA_HOME", filepath.Join(filepath.Dir(path), "..", "lib", "jvm"))
			// Java takes the home folder from the account, and not from HOME.
			ts.Setenv("JAVA_TOOL_OPTIONS", "-Duser.home="+ts.Getenv("HOME"))
		case "npm":
			npmrc := "offline=true\naudit=false\nfund=false\nupdate-notifier=false\n"
			ts.Check(os.WriteFile(filepath.Join(ts.Getenv("HOME"), ".npmrc"), []byte(npmrc), 0o666))
		}
	}
}

// moveHome takes the home folder and its caches out of $WORK, all of which a scenario
// may write under Landlock. Only then must the sandbox allow for each tool by itself.
func moveHome(ts *testscript.TestScript) {
	inWork, outside := filepath.Join(ts.Getenv("WORK"), "home"), ts.Getenv("WORK")+"-home"
	if ts.Getenv("HOME") != inWork {
		return
	}
	ts.Check(os.Rename(inWork, outside))
	// Back there, it is removed with the rest.
	ts.Defer(func() { _ = os.Rename(outside, inWork) })
	ts.Setenv("HOME", outside)
	ts.Setenv("XDG_CACHE_HOME", filepath.Join(outside, ".cache"))
}

func locate(ts *testscript.TestScript, program string) string {
	if program == "go" || program == "gofmt" {
		return filepath.Join(goEnv(ts, "GOROOT"), "bin", program)
	}
	tools, err := filepath.Abs(filepath.Join("..", "..", ".tools"))
	ts.Check(err)
	for _, folder := range []string{"*/bin", "node_modules/@pnpm/exe.*", "js-test-runners/node_modules/.bin"} {
		installed, err := filepath.Glob(filepath.Join(tools, folder, program))
		ts.Check(err)
		if len(installed) > 0 {
			return installed[0]
		}
	}
	path, err := exec.LookPath(program)
	if err != nil {
		ts.Fatalf("%s is not installed; run the tests with scripts/e2e", program)
	}
	return path
}

func goEnv(ts *testscript.TestScript, name string) string {
	out, err := exec.Command("go", "env", name).Output()
	ts.Check(err)
	return strings.TrimSpace(string(out))
}

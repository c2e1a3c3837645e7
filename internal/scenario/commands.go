package scenario

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

var newFixture = flag.Bool("new-fixture", false, "store the journal of a scenario whose fixture does not exist yet")

// commands is what scenarios can say beyond testscript's own words.
var commands = map[string]Word{
	"github": github,
	"browse": browse,

	// commit makes the current folder a repository, if need be, and commits all of it.
	"commit": func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Check(ts.Exec("sh", "-ec", "git init -q; git add -A; git commit -qm 'A commit of the user'"))
	},

	// allow [only] PATH... lets parts and checks write there, as when they stand in for the
	// user. With only, they lose the rest of $WORK.
	"allow": func(ts *testscript.TestScript, _ bool, paths []string) {
		own := filepath.Join(ts.Getenv("HOME"), ".config/tewake/tewake.yaml")
		work := ts.Getenv("WORK")
		if paths[0] == "only" {
			paths = paths[1:]
		} else {
			paths = append(paths, work)
		}
		list := `"` + strings.Join(paths, `", "`) + `"`
		ts.Check(os.WriteFile(own, []byte(strings.Replace(ts.ReadFile(own), `"`+work+`"`, list, 1)), 0o666))
	},

	// port sets $PORT to one that is free, and that the system hands to nobody by chance.
	"port": func(ts *testscript.TestScript, _ bool, _ []string) {
		eventually(ts, "a free port", func() bool {
			ts.Setenv("PORT", strconv.Itoa(20_000+rand.IntN(10_000)))
			listener, err := net.Listen("tcp", "127.0.0.1:"+ts.Getenv("PORT"))
			return err == nil && listener.Close() == nil
		})
	},

	// without MEANS has later commands run tewake as on a system that lacks some of
	// namespaces, landlock and filter, which are joined by commas.
	"without": func(ts *testscript.TestScript, _ bool, args []string) {
		tewake, err := exec.LookPath("tewake")
		ts.Check(err)
		link := filepath.Join(ts.Getenv("WORK"), "bin/tewake")
		ts.Check(os.Remove(link))
		ts.Check(os.WriteFile(link, fmt.Appendf(nil, "#!/bin/sh\nexec without %s '%s' \"$@\"\n", args[0], tewake), 0o777))
	},

	// exits CODE ARGUMENT... runs tewake, which must end with that code.
	"exits": func(ts *testscript.TestScript, _ bool, args []string) {
		code := 0
		err := ts.Exec("tewake", args[1:]...)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			code, err = exit.ExitCode(), nil
		}
		ts.Check(err)
		if strconv.Itoa(code) != args[0] {
			ts.Fatalf("exit %d, want %s", code, args[0])
		}
	},

	// json PATH=VALUE... compares fields of the one document on standard output.
	// A path is like tasks.0.id; * stands for every element, joined by commas.
	"json": func(ts *testscript.TestScript, _ bool, args []string) {
		var document any
		ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &document))
		for _, arg := range args {
			path, want, _ := strings.Cut(arg, "=")
			if got := field(document, strings.Split(path, ".")); got != want {
				ts.Fatalf("%s is %q, want %q", path, got, want)
			}
		}
	},

	// await FILE [TEXT] waits until the file, in $WORK, exists and holds the text.
	"await": func(ts *testscript.TestScript, _ bool, args []string) {
		eventually(ts, strings.Join(args, " "), func() bool {
			content, err := os.ReadFile(filepath.Join(ts.Getenv("WORK"), args[0]))
			return err == nil && strings.Contains(string(content), strings.Join(args[1:], " "))
		})
	},

	// alive FILE asserts that the process whose ID the file in $WORK holds is running.
	"alive": func(ts *testscript.TestScript, negated bool, args []string) {
		pid := pidIn(ts, args[0])
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // to tell a zombie, where there is a /proc
		if alive := syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z "); alive == negated {
			ts.Fatalf("process %d: alive is %v", pid, alive)
		}
	},

	// start ARGUMENT... runs tewake in the background. In $WORK it leaves its
	// output in out, its process ID in pid, and at last its exit code in code.
	"start": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(ts.Exec("sh", append([]string{"-c", `rm -f "$WORK/pid" "$WORK/code"
			(tewake "$@" >"$WORK/out" 2>&1 & echo $! >"$WORK/pid"; wait $!; echo "exit $?" >"$WORK/code") >/dev/null 2>&1 &
			until [ -s "$WORK/pid" ]; do sleep 0.01; done`, "sh"}, args...)...))
		pid, code := pidIn(ts, "pid"), filepath.Join(ts.Getenv("WORK"), "code")
		ts.Defer(func() {
			if _, running := os.Stat(code); running != nil { // the scenario failed
				_ = syscall.Kill(pid, syscall.SIGTERM)
			}
		})
	},

	// green BRANCH runs `sh test.sh` on every commit that the branch ever pointed to.
	"green": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(ts.Exec("sh", "-ec", `commits=$(git reflog --format=%H "$0"); [ -n "$commits" ]
			for commit in $commits; do
				git clone -qn . "$TMPDIR/$commit"
				(cd "$TMPDIR/$commit" && git checkout -q $commit && sh test.sh)
				rm -rf "$TMPDIR/$commit"
			done`, args[0]))
	},

	// fixture NAME makes the current folder the repository that testdata/journals/NAME
	// holds. With -new-fixture it stores the current one there instead.
	"fixture": func(ts *testscript.TestScript, _ bool, args []string) {
		dir, err := filepath.Abs(filepath.Join("testdata", "journals", args[0]))
		ts.Check(err)
		script := `git init -q; git fetch -q --update-head-ok "$0/repo.bundle" 'refs/*:refs/*'; git reset -q --hard
			mkdir .git/tewake; cp "$0/journal.db" .git/tewake`
		if *newFixture {
			script = `mkdir "$0"; git bundle create -q "$0/repo.bundle" --all; cp .git/tewake/journal.db "$0"`
		}
		ts.Check(ts.Exec("sh", "-ec", script, dir))
	},
}

func pidIn(ts *testscript.TestScript, name string) int {
	pid, err := strconv.Atoi(strings.TrimSpace(ts.ReadFile(filepath.Join(ts.Getenv("WORK"), name))))
	ts.Check(err)
	return pid
}

const patience = time.Minute

func eventually(ts *testscript.TestScript, what string, holds func() bool) {
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			out, _ := os.ReadFile(filepath.Join(ts.Getenv("WORK"), "out"))
			ts.Fatalf("gave up waiting for %s\n%s", what, out)
		}
	}
}

func field(v any, path []string) string {
	if len(path) == 0 {
		if s, ok := v.(string); ok {
			return s
		}
		text, _ := json.Marshal(v) // it was JSON before
		return string(text)
	}
	switch v := v.(type) {
	case map[string]any:
		if inner, ok := v[path[0]]; ok {
			return field(inner, path[1:])
		}
	case []any:
		var all []string
		for i, element := range v {
			if path[0] == "*" || path[0] == strconv.Itoa(i) {
				all = append(all, field(element, path[1:]))
			}
		}
		return strings.Join(all, ",")
	}
	return "(absent)"
}

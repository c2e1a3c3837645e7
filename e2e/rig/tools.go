package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var (
	requiredTools = []string{"sh", "bash", "git", "env", "cat"}
	// optionalTools are linked if the machine has them.
	optionalTools = strings.Fields(`awk basename chmod cmp cp cut date diff dirname echo false find grep head id
		kill ln ls mkdir mkfifo mktemp mv nohup printf ps pwd readlink realpath rm rmdir sed setsid sleep sort stat
		tail tee test touch tr true uname uniq wc which xargs`)
)

// linkTools fills Bin. The agent comes from the project's own .tools folder,
// never from PATH.
func (r *Rig) linkTools() {
	r.t.Helper()
	r.link(r.Agent.Program(), r.Installed("bin/"+r.Agent.Program()))
	for _, name := range []string{"go", "gofmt"} {
		r.link(name, filepath.Join(r.goEnv("GOROOT"), "bin", name))
	}
	r.Borrow(requiredTools...)
	for _, name := range optionalTools {
		if path, err := exec.LookPath(name); err == nil {
			r.link(name, path)
		}
	}
}

// Installed returns the path of something that scripts/e2e puts in .tools.
func (r *Rig) Installed(name string) string {
	r.t.Helper()
	path, err := filepath.EvalSymlinks(filepath.Join(filepath.Dir(r.goEnv("GOMOD")), ".tools", name))
	if err != nil {
		r.t.Fatalf("rig: %s is not installed; run the tests with scripts/e2e: %v", name, err)
	}
	return path
}

// Borrow puts programs of the machine's on the rig's PATH. None may be an agent.
func (r *Rig) Borrow(names ...string) {
	r.t.Helper()
	for _, name := range names {
		path, err := exec.LookPath(name)
		r.must(err)
		r.link(name, path)
	}
}

// Wrap puts a shell script in the place of the agent's program, which the
// script finds in $real.
func (r *Rig) Wrap(script string) {
	r.t.Helper()
	// The program keeps its name, by which some choose what to do.
	path, moved := filepath.Join(r.Bin, r.Agent.Program()), filepath.Join(r.t.TempDir(), r.Agent.Program())
	r.must(os.Rename(path, moved))
	// If the program is installed under /tmp, the sandbox shows it only for a link on PATH.
	for i, variable := range r.Env {
		if strings.HasPrefix(variable, "PATH=") {
			r.Env[i] += string(filepath.ListSeparator) + filepath.Dir(moved)
		}
	}
	// A file that this process had open for writing could be busy when it is
	// run, since a parallel test's fork inherits the descriptor.
	write := exec.Command("sh", "-c", `cat >"$0" && chmod +x "$0"`, path)
	write.Stdin = strings.NewReader("#!/bin/sh\nreal='" + moved + "'\n" + script + "\n")
	r.must(write.Run())
}

// AddNode makes node and npm work, with no registry.
func (r *Rig) AddNode() {
	r.t.Helper()
	r.Borrow("node", "npm")
	r.WriteFile(".npmrc", "offline=true\naudit=false\nfund=false\nupdate-notifier=false\n")
}

func (r *Rig) link(name, target string) {
	r.t.Helper()
	r.must(os.Symlink(target, filepath.Join(r.Bin, name)))
}

// goEnv returns a setting of the Go that runs the test.
func (r *Rig) goEnv(name string) string {
	r.t.Helper()
	out, err := exec.Command("go", "env", name).Output()
	r.must(err)
	return strings.TrimSpace(string(out))
}

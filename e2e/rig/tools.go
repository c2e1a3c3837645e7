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
func (r *Rig) linkTools(agent string) {
	r.t.Helper()
	installed, err := filepath.EvalSymlinks(filepath.Join(filepath.Dir(r.goEnv("GOMOD")), ".tools", "bin", agent))
	if err != nil {
		r.t.Fatalf("rig: %s is not installed; run the tests with scripts/e2e: %v", agent, err)
	}
	r.link(agent, installed)
	for _, name := range []string{"go", "gofmt"} {
		r.link(name, filepath.Join(r.goEnv("GOROOT"), "bin", name))
	}
	for _, name := range requiredTools {
		path, err := exec.LookPath(name)
		r.must(err)
		r.link(name, path)
	}
	for _, name := range optionalTools {
		if path, err := exec.LookPath(name); err == nil {
			r.link(name, path)
		}
	}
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

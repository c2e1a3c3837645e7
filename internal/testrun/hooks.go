package testrun

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

//go:embed hooks
var hookFiles embed.FS

// What scratch holds. The hooks know these names too.
const (
	shimsFolder  = "bin"
	callsFolder  = "calls"  // the arguments of each run of go and cargo
	runsFolder   = "runs"   // the record of each run of another runner
	pythonFolder = "python" // a pytest plugin, as if installed
	nodeFolder   = "node"   // modules for Node
	outputFile   = "output" // the inode of the check's output, as ls prints it
)

// installHooks writes the hooks for the runners that the command may start, and
// changes Line and Env so that those find them. A hook that is lost on the way,
// as when a script sets PATH, only leaves its runner unwatched.
//
// The shims on PATH set PYTHONPATH and NODE_OPTIONS at the last moment. With
// setVariables those are set from the start too, which reaches a runner that is
// started by its path.
func (w *Watcher) installHooks(setVariables bool) error {
	// These characters cannot be in an item of PATH, NODE_OPTIONS or a module's name.
	if len(w.hooked) == 0 || strings.ContainsAny(w.scratch, ":\"\\\n%#?") || getenv(w.Env, "PATH") == "" {
		return nil
	}
	var errs []error
	for _, folder := range []string{shimsFolder, callsFolder, runsFolder} {
		errs = append(errs, os.MkdirAll(filepath.Join(w.scratch, folder), 0o700))
	}
	if w.hooks(goTest) {
		errs = append(errs, w.writeShim("go", "go.sh"))
	}
	if w.hooks(cargoTest) {
		errs = append(errs, w.writeShim("cargo", "cargo.sh"))
	}
	if w.hooks(pytest) {
		errs = append(errs, w.copyHooks(pythonFolder))
		for _, program := range []string{"pytest", "python", "python3", "uv", "poetry", "pdm", "pipenv"} {
			errs = append(errs, w.writeShim(program, "python.sh"))
		}
		if setVariables {
			w.Env = appendenv(w.Env, "PYTHONPATH", ":", filepath.Join(w.scratch, pythonFolder))
		}
	}
	if w.hooks(nodeTest, jest, vitest, mocha) {
		errs = append(errs, w.copyHooks(nodeFolder), w.writeShim("node", "node.sh"))
		if setVariables {
			w.Env = appendenv(w.Env, "NODE_OPTIONS", " ", w.nodeOption())
		}
	}
	w.Env = setenv(w.Env, "PATH", filepath.Join(w.scratch, shimsFolder)+":"+getenv(w.Env, "PATH"))
	// By this a hook knows whether its runner writes to the check's output, or to
	// a script or a test that reads it.
	w.Line = fmt.Sprintf("command -p ls -iL /dev/fd/3 3>&1 >%s 2>&1 || :; %s", quote(filepath.Join(w.scratch, outputFile)), w.Line)
	return errors.Join(errs...)
}

func (w *Watcher) hooks(runners ...runner) bool {
	return slices.ContainsFunc(runners, func(r runner) bool { return slices.Contains(w.hooked, r) })
}

func (w *Watcher) nodeOption() string {
	return `--require "` + filepath.Join(w.scratch, nodeFolder, "preload.cjs") + `"`
}

func (w *Watcher) copyHooks(folder string) error {
	files, err := fs.Sub(hookFiles, "hooks/"+folder)
	if err != nil {
		return err
	}
	return os.CopyFS(filepath.Join(w.scratch, folder), files)
}

// writeShim writes a script that stands in for a program on PATH. A program that
// is not there gets none, since scripts ask whether it is.
func (w *Watcher) writeShim(program, body string) error {
	isInstalled := slices.ContainsFunc(filepath.SplitList(getenv(w.Env, "PATH")), func(dir string) bool {
		info, err := os.Stat(filepath.Join(dir, program))
		return err == nil && !info.IsDir()
	})
	if !isInstalled {
		return nil
	}
	script := fmt.Appendf(nil, "#!/bin/sh\ntewake_program=%s\ntewake_scratch=%s\ntewake_token=%s\ntewake_preload=%s\n",
		quote(program), quote(w.scratch), quote(w.token), quote(w.nodeOption()))
	for _, name := range []string{"common.sh", body} {
		part, err := hookFiles.ReadFile("hooks/" + name)
		if err != nil {
			return err
		}
		script = append(script, part...)
	}
	return writeProgram(filepath.Join(w.scratch, shimsFolder, program), script)
}

// writeProgram keeps other goroutines from starting a process meanwhile. Such a
// process holds the file open for a moment, and Linux refuses to run it then.
func writeProgram(name string, content []byte) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(name, content, 0o700)
}

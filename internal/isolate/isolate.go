// Package isolate makes the environment of a process that runs in a workspace.
// That environment is the user's, changed so that it leads to the workspace's
// files and never to those of the user's checkout or of another workspace.
package isolate

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tewake/tewake/internal/git"
)

// Workspace is where a process is about to run.
type Workspace struct {
	// Dir holds the files of Commit, which is empty if the workspace has been deleted.
	Dir, Commit string
	// Private is a folder outside Dir that belongs to this workspace alone. It need not exist.
	Private string
	// SetUp says that a set-up has completed here, so what it installed must stay.
	SetUp bool
}

// Isolator derives environments from the user's. It looks at the user's checkout
// and tools once, and never writes there. It is safe for concurrent use.
type Isolator struct {
	repo    *git.Repo
	environ variables

	mu       sync.Mutex
	checkout *checkout   // nil until it is first needed
	python   *userPython // likewise
}

// New returns an Isolator for repo. environ is the user's environment.
func New(repo *git.Repo, environ []string) *Isolator {
	return &Isolator{repo: repo, environ: slices.Clone(environ)}
}

// Env returns the whole environment for a process in ws, and writes the files that
// it refers to. Call it for each process, since a set-up changes the answer.
func (x *Isolator) Env(ctx context.Context, ws Workspace) ([]string, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	env, err := x.env(ctx, ws)
	if err != nil {
		return nil, fmt.Errorf("prepare the environment of %s: %w", ws.Dir, err)
	}
	return env, nil
}

func (x *Isolator) env(ctx context.Context, ws Workspace) (variables, error) {
	if err := x.survey(ctx); err != nil {
		return nil, err
	}
	env := x.checkout.moveVariables(x.environ, ws)
	separateOutputs(&env, ws)
	if err := x.checkout.shadowLinkedPrograms(&env, ws); err != nil {
		return nil, err
	}
	if ws.Commit == "" {
		return env, nil
	}
	layout, err := x.repo.Layout(ctx, ws.Commit)
	if err != nil {
		return nil, err
	}
	err = x.python.isolate(ctx, &env, ws, layout)
	return env, err
}

// Installed reports whether a check will find program: on the user's PATH, or in
// the project's Python environment even if that is not activated.
func (x *Isolator) Installed(ctx context.Context, program string) bool {
	if strings.Contains(program, "/") {
		return isProgram(program)
	}
	if findProgram(program, x.environ.list("PATH")) != "" {
		return true
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.survey(ctx) != nil || !x.python.matters(x.checkout.head) { // Env will report an error
		return false
	}
	return x.python.supplies(ctx, program)
}

// PythonDigest identifies the user's Python environment, or is "" if there is none.
// When it changes, what a set-up installed for Python is gone and it must run again.
func (x *Isolator) PythonDigest(ctx context.Context, commit string) (string, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if err := x.survey(ctx); err != nil {
		return "", err
	}
	layout, err := x.repo.Layout(ctx, commit)
	if err != nil || !x.python.matters(layout) {
		return "", err
	}
	found := x.python.interpreter(ctx)
	if found == nil {
		return "", nil
	}
	return found.digest(), nil
}

func (x *Isolator) survey(ctx context.Context) error {
	if x.checkout != nil {
		return nil
	}
	found, err := newCheckout(ctx, x.repo, x.environ)
	if err != nil {
		return err
	}
	x.checkout = found
	x.python = findUserPython(found, x.environ)
	return nil
}

// findProgram returns the path of program in the first of dirs that has it, or "".
func findProgram(program string, dirs []string) string {
	for _, dir := range dirs {
		path := filepath.Join(dir, program)
		if filepath.IsAbs(dir) && isProgram(path) {
			return path
		}
	}
	return ""
}

func isProgram(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}

func exists(elements ...string) bool {
	_, err := os.Stat(filepath.Join(elements...))
	return err == nil
}

// quote makes s one word for sh.
func quote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

package scenario

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tewake/tewake/internal/journal"
)

// Project is a scenario's folder, for tests that Go drives. Its methods fail the test.
type Project struct {
	T    testing.TB
	Work string
	Env  []string
}

// Open is NewProject with the archive in a file.
func Open(t testing.TB, path string) *Project {
	t.Helper()
	files, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return NewProject(t, files)
}

// NewProject writes the files, and makes those in repo/ a repository's first commit.
func NewProject(t testing.TB, files *txtar.Archive) *Project {
	t.Helper()
	p := &Project{T: t, Work: t.TempDir()}
	var err error
	p.Env, err = environment(p.Work)
	p.Check(err)
	p.Check(txtar.Write(files, p.Work))
	p.Run("sh", "-ec", "git init -q; git add -A; git -c gc.auto=0 commit -qm Start")
	return p
}

// Check fails on an error.
func (p *Project) Check(err error) {
	p.T.Helper()
	if err != nil {
		p.T.Fatal(err)
	}
}

// Command returns one of the scenario's programs, to run in its repository.
func (p *Project) Command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(p.Work, "bin", name), args...)
	cmd.Dir, cmd.Env = filepath.Join(p.Work, "repo"), p.Env
	return cmd
}

// Run returns the output of a Command, which must succeed.
func (p *Project) Run(name string, args ...string) string {
	p.T.Helper()
	out, err := p.Command(name, args...).CombinedOutput()
	if err != nil {
		p.T.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Turns returns the step of each turn that the agent has begun.
func (p *Project) Turns() (steps []string) {
	log, err := os.ReadFile(filepath.Join(p.Work, "turns"))
	p.Check(err)
	for line := range strings.Lines(string(log)) {
		steps = append(steps, strings.Fields(line)[0])
	}
	return steps
}

// FinishedTurns returns the step of each turn whose outcome the journal holds.
func (p *Project) FinishedTurns() (steps []string) {
	j, err := journal.Open(filepath.Join(p.Work, "repo", ".git"))
	if errors.Is(err, journal.ErrNone) {
		return nil
	}
	p.Check(err)
	defer func() { p.Check(j.Close()) }()
	runs, err := j.Runs()
	p.Check(err)
	for _, r := range runs {
		turns, err := r.Steps(journal.TurnStep)
		p.Check(err)
		for _, turn := range turns {
			if !turn.Finished.IsZero() {
				steps = append(steps, turn.Key)
			}
		}
	}
	return steps
}

// Build returns the path of a tewake as it is released, for benchmarks: the test
// binary is larger.
func Build(t testing.TB) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "tewake")
	if out, err := exec.Command("go", "build", "-o", binary, "github.com/tewake/tewake/cmd/tewake").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return binary
}

// Processes returns the command lines of those that work in the project's folders,
// where the system has a /proc to tell.
func (p *Project) Processes() (found []string) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd") // the pattern is sound
	for _, link := range links {
		if dir, _ := os.Readlink(link); strings.HasPrefix(dir, p.Work+"/") {
			line, _ := os.ReadFile(filepath.Join(filepath.Dir(link), "cmdline")) // it may just have ended
			found = append(found, string(line))
		}
	}
	return found
}

package main

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tewake/tewake/internal/journal"
)

var killSeeds = flag.Int("kill-seeds", 1, "how many runs of each workflow TestKill takes through a series of kills")

// TestKill kills runs at seeded random moments and resumes them, until they end.
func TestKill(t *testing.T) {
	t.Parallel()
	t.Run("run", func(t *testing.T) { storm(t, "testdata/kill.txtar", "run", "Build it", "--then", "verify") })
	t.Run("plan", func(t *testing.T) { storm(t, "testdata/kill_plan.txtar", "plan", "Build it", "--yes", "--then", "run") })
	t.Run("design", func(t *testing.T) { storm(t, "testdata/design.txtar", "design", "Build it", "--yes") })
}

// result prints what a run must leave, however often it was killed: the branch's
// tree and commits, and the files in the user's checkout. A kill can leave the
// temporary file of a plan that was being written.
const result = `git for-each-ref --format='%(tree)' refs/heads; git log --format=%s --branches | sort
	git status --porcelain -uall | sed '/\/.tewake-[0-9]*$/d'; cat .claude/*/*.md docs/*.yaml docs/*/*.md 2>/dev/null || true`

func storm(t *testing.T, archive string, args ...string) {
	t.Parallel()
	calm := newProject(t, archive)
	calm.run("tewake", args...)
	want := calm.run("sh", "-ec", result)

	for seed := range *killSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			p := newProject(t, archive)
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			kills := 0
			for {
				// Counting turns spreads the kills over the run on any machine.
				finished, started := p.finishedTurns(), len(p.turns())
				killed := p.goOn(args, moment{started + random.IntN(4), time.Duration(random.IntN(150)) * time.Millisecond, random.IntN(2) == 0})
				for _, step := range p.turns()[started:] {
					if slices.Contains(finished, step) {
						t.Fatalf("after %d kills, the finished turn %s ran again", kills, step)
					}
				}
				if !killed {
					break
				}
				kills++
			}
			if t.Logf("%d kills", kills); kills < 3 {
				t.Errorf("only %d kills came in time", kills)
			}

			if got := p.run("sh", "-ec", result); got != want {
				t.Errorf("the run left\n%s\nand an undisturbed one\n%s", got, want)
			}
			p.run("sh", "-ec", `for commit in $(git for-each-ref --format='git reflog --format=%%H %(refname)' refs/heads/tewake | sh -e); do
				git clone -qn . "$TMPDIR/$commit"; (cd "$TMPDIR/$commit"; git checkout -q $commit; sh test.sh); done`)
			if usage := fmt.Sprintf(`"turns": %d,`, len(p.finishedTurns())); !strings.Contains(p.run("tewake", "status", "1", "--json"), usage) {
				t.Errorf("the status does not count each finished turn once: want %s", usage)
			}
		})
	}
}

// project is a scenario's folder, for tests that Go drives.
type project struct {
	t    testing.TB
	work string
	env  []string
}

func newProject(t testing.TB, archive string) *project {
	t.Helper()
	p := &project{t: t, work: t.TempDir()}
	files, err := txtar.ParseFile(archive)
	p.check(err)
	p.env, err = environment(p.work)
	p.check(err)
	p.check(txtar.Write(files, p.work))
	p.run("sh", "-ec", "git init -q; git add -A; git commit -qm Start")
	return p
}

func (p *project) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(p.work, "bin", name), args...)
	cmd.Dir, cmd.Env = filepath.Join(p.work, "repo"), p.env
	return cmd
}

func (p *project) run(name string, args ...string) string {
	p.t.Helper()
	out, err := p.command(name, args...).CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// moment is when and how to kill tewake.
type moment struct {
	turns int           // once the agent has begun this many in all
	delay time.Duration // and this much later
	group bool          // together with its process group
}

// goOn starts or resumes the run, and reports whether it was killed before it was done.
func (p *project) goOn(args []string, m moment) (killed bool) {
	p.t.Helper()
	cmd := p.command("tewake", "resume", "1")
	if p.command("tewake", "status", "1").Run() != nil {
		cmd = p.command("tewake", args...)
	}
	var out strings.Builder
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &out, &out, &syscall.SysProcAttr{Setpgid: true}
	p.check(cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for len(p.turns()) < m.turns && len(ended) == 0 {
		time.Sleep(2 * time.Millisecond)
	}
	var err error
	select {
	case err = <-ended:
	case <-time.After(m.delay):
		pid := cmd.Process.Pid
		if m.group {
			pid = -pid
		}
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may just have ended
		err = <-ended
	}
	if cmd.ProcessState.ExitCode() > 0 {
		p.t.Fatalf("%q: %v\n%s", cmd.Args[1:], err, &out)
	}
	return err != nil
}

// turns returns the step of each turn that the agent has begun.
func (p *project) turns() (steps []string) {
	log, err := os.ReadFile(filepath.Join(p.work, "turns"))
	p.check(err)
	for line := range strings.Lines(string(log)) {
		steps = append(steps, strings.Fields(line)[0])
	}
	return steps
}

func (p *project) finishedTurns() (steps []string) {
	j, err := journal.Open(filepath.Join(p.work, "repo", ".git"))
	if errors.Is(err, journal.ErrNone) {
		return nil
	}
	p.check(err)
	defer func() { p.check(j.Close()) }()
	runs, err := j.Runs()
	p.check(err)
	for _, r := range runs {
		turns, err := r.Steps(journal.TurnStep)
		p.check(err)
		for _, turn := range turns {
			if !turn.Finished.IsZero() {
				steps = append(steps, turn.Key)
			}
		}
	}
	return steps
}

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

var killSeeds = flag.Int("kill-seeds", 3, "how many runs TestKill takes through a series of kills")

// TestKill kills runs at seeded random moments and resumes them, until they end.
func TestKill(t *testing.T) {
	t.Parallel()
	calm := newProject(t, "testdata/kill.txtar")
	calm.run("tewake", "run", "Build it", "--then", "verify")
	want := calm.run("git", "rev-parse", "tewake/0001-build-it^{tree}")

	for seed := range *killSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			p := newProject(t, "testdata/kill.txtar")
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			kills := 0
			for {
				// Counting turns spreads the kills over the run on any machine.
				finished, started := p.finishedTurns(), len(p.turns())
				killed := p.goOn(moment{started + random.IntN(4), time.Duration(random.IntN(150)) * time.Millisecond, random.IntN(2) == 0})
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

			if got := p.run("git", "rev-parse", "tewake/0001-build-it^{tree}"); got != want {
				t.Errorf("the final tree differs:\n%s", p.run("git", "log", "-p", "main..tewake/0001-build-it"))
			}
			subjects := strings.Split(p.run("git", "log", "--format=%s", "main..tewake/0001-build-it"), "\n")
			if slices.Sort(subjects); !slices.Equal(subjects, []string{"A", "B", "C", "D", "E", "Mend what verification found"}) {
				t.Errorf("the branch has the commits %q, want one for each task and one for verify", subjects)
			}
			p.run("sh", "-ec", `for commit in $(git reflog --format=%H tewake/0001-build-it); do
				git clone -qn . "$TMPDIR/$commit"; (cd "$TMPDIR/$commit"; git checkout -q $commit; sh test.sh); done`)
			if usage := fmt.Sprintf(`"turns": %d,`, len(p.finishedTurns())); !strings.Contains(p.run("tewake", "status", "1", "--json"), usage) {
				t.Errorf("the status does not count each finished turn once: want %s", usage)
			}
			if dirt := p.run("git", "status", "--porcelain"); dirt != "" {
				t.Errorf("the user's checkout has changed:\n%s", dirt)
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
func (p *project) goOn(m moment) (killed bool) {
	p.t.Helper()
	cmd := p.command("tewake", "resume", "1")
	if p.command("tewake", "status", "1").Run() != nil {
		cmd = p.command("tewake", "run", "Build it", "--then", "verify")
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

package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/scenario"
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
	calm := scenario.Open(t, archive)
	calm.Run("tewake", args...)
	want := calm.Run("sh", "-ec", result)

	for seed := range *killSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			p := scenario.Open(t, archive)
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			kills := 0
			for {
				// Counting turns spreads the kills over the run on any machine.
				finished, started := p.FinishedTurns(), len(p.Turns())
				killed := goOn(p, args, moment{started + random.IntN(4), time.Duration(random.IntN(150)) * time.Millisecond, random.IntN(2) == 0})
				for _, step := range p.Turns()[started:] {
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

			if got := p.Run("sh", "-ec", result); got != want {
				t.Errorf("the run left\n%s\nand an undisturbed one\n%s", got, want)
			}
			p.Run("sh", "-ec", `for commit in $(git for-each-ref --format='git reflog --format=%%H %(refname)' refs/heads/tewake | sh -e); do
				git clone -qn . "$TMPDIR/$commit"; (cd "$TMPDIR/$commit"; git checkout -q $commit; sh test.sh); done`)
			if usage := fmt.Sprintf(`"turns": %d,`, len(p.FinishedTurns())); !strings.Contains(p.Run("tewake", "status", "1", "--json"), usage) {
				t.Errorf("the status does not count each finished turn once: want %s", usage)
			}
		})
	}
}

// moment is when and how to kill tewake.
type moment struct {
	turns int           // once the agent has begun this many in all
	delay time.Duration // and this much later
	group bool          // together with its process group
}

// goOn starts or resumes the run, and reports whether it was killed before it was done.
func goOn(p *scenario.Project, args []string, m moment) (killed bool) {
	p.T.Helper()
	cmd := p.Command("tewake", "resume", "1")
	if p.Command("tewake", "status", "1").Run() != nil {
		cmd = p.Command("tewake", args...)
	}
	var out strings.Builder
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &out, &out, &syscall.SysProcAttr{Setpgid: true}
	p.Check(cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for len(p.Turns()) < m.turns && len(ended) == 0 {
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
		p.T.Fatalf("%q: %v\n%s", cmd.Args[1:], err, &out)
	}
	return err != nil
}

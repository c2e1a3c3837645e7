package main

import (
	"bufio"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/forge/forgetest"
	"github.com/tewake/tewake/internal/scenario"
)

var (
	stormKills = flag.Int("kills", 0, "have TestStorm go on with further seeds until it has made this many kills -9")
	stormSeed  = flag.Uint64("seed", 1, "TestStorm's first seed")
)

// workflow is a user's way through one of them. It must end the same in any weather.
type workflow struct {
	name, archive string
	args          []string
	forge         bool
	team          bool // it then answers a comment, and is disbanded
}

var workflows = []workflow{
	{name: "run", archive: "storm/run.txtar", args: []string{"run", "Build it", "--then", "verify"}},
	{name: "plan", archive: "storm/plan.txtar", args: []string{"plan", "Build it", "--yes", "--then", "run"}},
	{name: "design", archive: "design.txtar", args: []string{"design", "Build it", "--yes"}},
	{name: "ship", archive: "storm/team.txtar", args: []string{"run", "--plan", "../plan.md", "--then", "ship"}, forge: true},
	{name: "team", archive: "storm/team.txtar", args: []string{"team", "../plan.md"}, forge: true, team: true},
}

// TestStorm takes each workflow through signals at seeded moments, with an agent
// that has seeded mishaps, and compares the end with that of an undisturbed run.
func TestStorm(t *testing.T) {
	t.Parallel()
	total := weather{counts: map[string]int{}}
	t.Cleanup(func() {
		t.Log(total.counts)
		for _, kind := range strings.Fields("kill-alone kill-group term crash hang lie garbage stray trespass") {
			if total.counts[kind] == 0 && total.workflows == len(workflows) && *stormSeed == 1 {
				t.Errorf("the storm had no %s", kind)
			}
		}
	})
	for _, w := range workflows {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			want := w.follow(t, func(p *scenario.Project, args []string) { p.Run("tewake", args...) })
			kills := 0
			for seed := *stormSeed; !t.Failed() && (kills == 0 || kills*len(workflows) < *stormKills); seed++ {
				t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
					s := storm{weather: &total, seed: seed, random: rand.New(rand.NewPCG(seed, 0))}
					if got := w.follow(t, s.carry); got != want {
						t.Errorf("the run left\n%s\nand an undisturbed one\n%s\nafter\n%s", got, want, &s.output)
					}
					kills += s.kills
				})
			}
			total.Lock()
			defer total.Unlock()
			total.workflows++
		})
	}
}

// Scripts that show what the user has, and what a run has made. A kill can leave
// the temporary file of a plan that was being written.
const (
	untidy = `echo 'timeouts: {idle: 3s}' >>tewake.yaml; echo committed >mine; git add -A; git commit -qm Mine; git branch other
		echo stashed >mine; git stash -q; echo staged >mine; git add mine; echo unsaved >mine; echo untracked >ours`
	checkout = `git symbolic-ref HEAD; git rev-parse HEAD other; git stash list; git ls-files -s; cat mine ours .git/config`
	made     = `git for-each-ref --format='%(refname) %(tree)' refs/heads; git log --format=%s --branches | sort
		git status --porcelain -uall | sed '/\/.tewake-[0-9]*$/d'; cat .claude/*/*.md docs/*.yaml docs/*/*.md 2>/dev/null || true`
	pushed = `cd ../remote.git; git log --walk-reflogs --branches --format='%H' | sort -u | wc -l
		git log --branches --format='%T %s' | sort`
	alwaysGreen = `for commit in $(git for-each-ref --format='git reflog --format=%%H %(refname)' refs/heads/tewake | sh -e); do
		git clone -qn . "$TMPDIR/$commit"; (cd "$TMPDIR/$commit"; git checkout -q $commit; sh test.sh); rm -rf "$TMPDIR/$commit"; done`
)

// follow has carry take each command to its end, checks the promises, and returns
// all that the run has made, here and outside.
func (w workflow) follow(t *testing.T, carry func(p *scenario.Project, args []string)) string {
	p := scenario.Open(t, filepath.Join("testdata", w.archive))
	p.Run("sh", "-ec", untidy)
	var forge *forgetest.GitHub
	if w.forge {
		forge = p.GitHub()
	}
	before := p.Run("sh", "-ec", checkout)
	carry(p, w.args)
	if w.team {
		forge.AddComment(1, forgetest.Maintainer, "Add a note")
		carry(p, []string{"resume", "1"})
		carry(p, []string{"disband", "1"})
	}

	if after := p.Run("sh", "-ec", checkout); after != before {
		t.Errorf("the user had\n%s\nand now has\n%s", before, after)
	}
	if left := p.Processes(); len(left) > 0 {
		t.Errorf("processes are left: %q", left)
	}
	p.Run("sh", "-ec", alwaysGreen)
	result := p.Run("sh", "-ec", made)
	if w.forge {
		result += fmt.Sprintf("\n%d pull requests, %d comments, pushes: %s", len(forge.Pulls()), len(forge.Comments(1)), p.Run("sh", "-ec", pushed))
	}
	return result
}

// weather counts what has happened to runs.
type weather struct {
	sync.Mutex
	counts    map[string]int // by kind of signal or mishap
	workflows int
}

func (w *weather) note(kind string) {
	w.Lock()
	defer w.Unlock()
	w.counts[kind]++
}

type storm struct {
	*weather
	seed   uint64
	kills  int
	random *rand.Rand
	output strings.Builder
}

// carry runs a command, and `resume` after each signal, until one ends by itself.
func (s *storm) carry(p *scenario.Project, args []string) {
	p.Env = append(p.Env, fmt.Sprint("MISHAPS=", s.seed))
	mishaps := filepath.Join(p.Work, "mishaps", "*")
	earlier, _ := filepath.Glob(mishaps) // the pattern is sound
	for signalled := true; signalled; {
		finished, begun := p.FinishedTurns(), len(p.Turns())
		signalled = s.signal(p, args)
		for _, step := range p.Turns()[begun:] {
			if slices.Contains(finished, step) {
				p.T.Fatalf("the finished turn %s ran again\n%s", step, &s.output)
			}
		}
		if status, err := p.Command("tewake", "status", "1", "--json").Output(); err == nil && (args[0] != "disband" || strings.Contains(string(status), `"team": false`)) {
			args = []string{"resume", "1"}
		}
	}
	all, _ := filepath.Glob(mishaps)
	for _, note := range all {
		if kind, _, _ := strings.Cut(filepath.Base(note), "."); !slices.Contains(earlier, note) {
			s.note(kind)
		}
	}
}

// signal runs tewake, and reports whether a signal ended it. Counting its lines
// spreads the signals over a run on any machine.
func (s *storm) signal(p *scenario.Project, args []string) bool {
	cmd := p.Command("tewake", args...)
	out, err := cmd.StdoutPipe()
	p.Check(err)
	cmd.Stderr, cmd.SysProcAttr = cmd.Stdout, &syscall.SysProcAttr{Setpgid: true}
	p.Check(cmd.Start())

	lines, delay, target, signal := s.random.IntN(14), time.Duration(s.random.IntN(80))*time.Millisecond, cmd.Process.Pid, syscall.SIGKILL
	switch s.random.IntN(5) {
	case 0:
		signal = syscall.SIGTERM
	case 1, 2:
		target = -target
	}
	fmt.Fprintf(&s.output, "$ %s # %v to %d after %d lines and %v\n", args, signal, target, lines, delay)
	timer := time.AfterFunc(time.Hour, func() { _ = syscall.Kill(target, signal) }) // it may just have ended
	for said := bufio.NewScanner(out); ; lines-- {
		if lines == 0 {
			timer.Reset(delay)
		}
		if !said.Scan() {
			break
		}
		fmt.Fprintln(&s.output, said.Text())
	}
	timer.Stop()

	err = cmd.Wait()
	switch code := cmd.ProcessState.ExitCode(); {
	case code == 0:
		return false
	case signal == syscall.SIGTERM && (code == 130 || code < 0):
		s.note("term")
	case code > 0:
		p.T.Fatalf("%v\n%s", err, &s.output)
	case target < 0:
		s.kills++
		s.note("kill-group")
	default:
		s.kills++
		s.note("kill-alone")
	}
	return true
}

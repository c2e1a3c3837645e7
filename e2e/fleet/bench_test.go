//go:build e2e

package fleet_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tewake/tewake/internal/scenario"
)

// sleeper is a project whose scripted implementer runs $PAUSE. Its other roles are instant.
const sleeper = `
-- repo/tewake.yaml --
agent: sleeper
checks: {test: "true"}
budget: {turns: 1000}
-- own.yaml --
agents: {sleeper: {command: [sh, agent.sh]}}
-- repo/agent.sh --
read -r request || :
case $request in *'"role":"implementer"'*)
	id=${request#*'"task":{"id":"'}
	eval "$PAUSE"
	echo done >"${id%%'"'*}.txt"
esac
echo '{"result":{"summary":"scripted","verdict":"approve"}}'
`

type bench struct {
	*scenario.Project
	*cluster
}

func newBench(b *testing.B, tewake string, tasks, workers int, pause string) bench {
	plan := "-- repo/plan.md --\n| ID | Task | blockedBy | Files |\n|---|---|---|---|\n"
	for id := 1; id <= tasks; id++ {
		plan += fmt.Sprintf("| %d | Task %[1]d | - | %[1]d.txt |\n", id)
	}
	p := scenario.NewProject(b, txtar.Parse([]byte(sleeper+plan)))
	p.Run("sh", "-c", `cp ../own.yaml "$HOME/.config/tewake/tewake.yaml"`)
	p.Env = append(p.Env, "PAUSE="+pause)
	c := clusterOf(p)
	c.tewake = tewake
	for n := range workers {
		c.startWorker(strconv.Itoa(n), nil, "--jobs", "2")
	}
	return bench{p, c}
}

func (b bench) run(args ...string) time.Duration {
	cmd := b.Command("tewake", append([]string{"run", "--plan", "plan.md"}, args...)...)
	cmd.Path = b.tewake
	began := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		b.T.Fatalf("%v\n%s", err, out)
	}
	return time.Since(began)
}

// BenchmarkThreeWorkers builds 24 tasks of 4 s on one worker of two jobs, and on three.
// The instant turns of the other roles cost only processor time, of which workers on
// one machine have no more than one has.
func BenchmarkThreeWorkers(b *testing.B) {
	tewake := scenario.Build(b)
	for name, roles := range map[string]string{
		"all roles":   "",
		"implementer": "roles: {refactorer: {skip: true}, code-reviewer: {skip: true}, task-manager: {skip: true}}",
	} {
		b.Run(name, func(b *testing.B) {
			took := map[int]time.Duration{}
			for b.Loop() {
				for _, workers := range []int{1, 3} {
					fleet := newBench(b, tewake, 24, workers, "sleep 4")
					fleet.Run("sh", "-c", `echo "$0" >>"$HOME/.config/tewake/tewake.yaml"`, roles)
					took[workers] += fleet.run()
					fleet.stop()
				}
			}
			b.ReportMetric(took[1].Seconds()/took[3].Seconds(), "x-one-worker")
			b.ReportMetric(took[3].Seconds()/float64(b.N), "s/three-workers")
		})
	}
}

// BenchmarkRemoteTurn builds ten instant tasks one by one, here and on a worker. All
// of the difference is put down to the turns, although the checks travel too.
func BenchmarkRemoteTurn(b *testing.B) {
	fleet := newBench(b, scenario.Build(b), 10, 1, ":")
	fleet.run("--jobs", "1") // which makes the workspaces
	fleet.run("--jobs", "1", "--local")
	turns := len(fleet.FinishedTurns()) / 2
	var added time.Duration
	for b.Loop() {
		added += fleet.run("--jobs", "1") - fleet.run("--jobs", "1", "--local")
	}
	b.ReportMetric(float64(added.Milliseconds())/float64(b.N*turns), "ms/turn")
}

// BenchmarkTakeover measures from the kill of a worker to its turn's start on another.
func BenchmarkTakeover(b *testing.B) {
	tewake := scenario.Build(b)
	var took time.Duration
	for b.Loop() {
		fleet := newBench(b, tewake, 1, 2, `if [ -e "$WORK/victim" ]; then : >"$WORK/taken"; else echo $WORKER >"$WORK/victim"; sleep 3; fi`)
		killed := make(chan time.Time)
		go func() {
			var victim []byte
			for len(victim) == 0 {
				time.Sleep(100 * time.Millisecond)
				victim, _ = os.ReadFile(filepath.Join(fleet.Work, "victim")) // not yet
			}
			fleet.signal(strings.TrimSpace(string(victim)), syscall.SIGKILL)
			killed <- time.Now()
		}()
		fleet.run()
		taken, err := os.Stat(filepath.Join(fleet.Work, "taken"))
		fleet.Check(err)
		took += taken.ModTime().Sub(<-killed)
		fleet.stop()
	}
	b.ReportMetric(took.Seconds()/float64(b.N), "s/takeover")
}

// BenchmarkLinking compares the start of a program that links the fleet, and so
// Temporal's SDK, with that of one which links only what lies below it.
func BenchmarkLinking(b *testing.B) {
	dir := b.TempDir()
	if out, err := exec.Command("go", "build", "-o", dir, "./testdata/with", "./testdata/without").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	start := func(name string) time.Duration {
		began := time.Now()
		if err := exec.Command(filepath.Join(dir, name)).Run(); err != nil {
			b.Fatal(err)
		}
		return time.Since(began)
	}
	var added []time.Duration
	for b.Loop() {
		added = append(added, start("with")-start("without"))
	}
	slices.Sort(added)
	b.ReportMetric(added[len(added)/2].Seconds()*1000, "median-ms")
}

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/scenario"
	"github.com/tewake/tewake/internal/status"
)

// BenchmarkSpeed gives the figures of docs/performance.md, each beside its floor.
func BenchmarkSpeed(b *testing.B) {
	binary := scenario.Build(b)
	for _, c := range []struct {
		name    string
		measure func(*testing.B, track)
	}{
		{"Eight", eightTasks}, {"Graph", randomGraph}, {"Queue", sixteenTogether},
		{"IdleTurn", idleTurn}, {"Thousand", thousandTasks}, {"Status", thousandRuns},
	} {
		b.Run(c.name, func(b *testing.B) {
			c.measure(b, track{scenario.Open(b, "testdata/speed.txtar"), binary})
			b.ReportMetric(0, "ns/op")
		})
	}
}

func eightTasks(b *testing.B, t track) {
	t.plan(independent(8, 4*time.Second))
	cold, floor := t.build(8), t.make()
	var warm []time.Duration
	var peak float64
	for b.Loop() {
		run := t.tewake("run", "Build", "--jobs", "8")
		warm = append(warm, timed(b, run))
		peak = max(peak, peakMB(run))
	}
	b.ReportMetric(peak, "peak-MB")
	b.ReportMetric(ratio(median(warm), floor), "x-make")
	b.ReportMetric(ratio(cold, floor), "x-make-cold")
}

// randomGraph gives each task up to two blockers among the earlier ones. No schedule
// can beat the longest path, or all the work spread evenly.
func randomGraph(b *testing.B, t track) {
	random, tasks := rand.New(rand.NewPCG(1, 0)), independent(100, 0)
	var work, longest time.Duration
	ends := map[string]time.Duration{}
	for i := range tasks {
		task := &tasks[i]
		task.takes = time.Duration(2000+random.IntN(4001)) * time.Millisecond
		for _, blocker := range random.Perm(i)[:min(i, random.IntN(3))] {
			task.BlockedBy, ends[task.ID] = append(task.BlockedBy, tasks[blocker].ID), max(ends[task.ID], ends[tasks[blocker].ID])
		}
		ends[task.ID] += task.takes
		work, longest = work+task.takes, max(longest, ends[task.ID])
	}
	t.plan(tasks)
	var ours []time.Duration
	for b.Loop() {
		ours = append(ours, t.build(8))
	}
	b.ReportMetric(ratio(median(ours), max(longest, work/8)), "x-bound")
	b.ReportMetric(ratio(t.make(), max(longest, work/8)), "make-x-bound")
}

// sixteenTogether counts the runs of a suite of 2 s that only the merge queue has, until
// all tasks have landed that can. The last role lets the sixteen go at one moment.
func sixteenTogether(b *testing.B, t track) {
	t.plan(independent(16, 0))
	t.write("roles/task-manager", `: >"$WORK/arrived.$id"; until [ $(ls "$WORK" | grep -c arrived) = 16 ]; do sleep 0.1; done`)
	t.Run("sh", "-ec", `sed 's/^checks:.*/checks: {suite: {run: sh suite.sh, stage: land}}/' tewake.yaml >new; mv new tewake.yaml
		echo '[ -z "$(ls | grep txt)" ] || { echo run >>"$WORK/suites"; sleep 2; [ ! -e "$BAD.txt" ]; }' >suite.sh; git add -A; git commit -qm Suite`)
	count := func(bad string) float64 {
		t.Run("sh", "-c", `rm -f ../suites ../arrived.*`)
		t.Env = append(t.Env, "BAD="+bad)
		t.write("tasks/9", `[ ! -e "$WORK/suites" ] || { echo '{"error": {"kind": "auth", "message": "far enough"}}'; exit; }`)
		out, _ := t.tewake("run", "Build", "--jobs", "16").CombinedOutput() // the bad task parks it
		if landed := strings.Count(string(out), "landed; the branch"); landed != 16-len(bad) {
			b.Fatalf("%d landed\n%s", landed, out)
		}
		return float64(strings.Count(t.Run("cat", "../suites"), "run"))
	}
	for b.Loop() {
		b.ReportMetric(count(""), "suites")
		b.ReportMetric(count("9"), "suites-one-bad")
	}
}

// idleTurn measures from the start of one reviewer to the start of the next, which
// is a whole turn with its agent's process, on 10,000 files.
func idleTurn(b *testing.B, t track) {
	for i := range 10_000 {
		t.write(fmt.Sprintf("repo/d%d/f%d", i/20, i), strconv.Itoa(i))
	}
	t.Run("sh", "-ec", "sleep 1; git add -A; git -c gc.auto=0 commit -qm Many; git repack -adq")
	tasks := independent(15, time.Second) // git reads every file that is as new as its index
	t.plan(tasks)
	for _, role := range []string{"code-reviewer", "task-manager"} {
		t.write("roles/"+role, `: >"$WORK/$role.$id"`)
	}
	var turns, statuses []time.Duration
	for b.Loop() {
		t.build(1)
		for _, task := range tasks {
			turns = append(turns, t.touched("task-manager."+task.ID).Sub(t.touched("code-reviewer."+task.ID)))
			statuses = append(statuses, timed(b, t.Command("git", "status", "--porcelain")))
		}
	}
	b.ReportMetric(ratio(median(turns), median(statuses)), "x-git-status")
	b.ReportMetric(milliseconds(median(turns)), "ms")
}

// thousandTasks builds instant tasks up to a last one, whose agent is logged out. Each
// changes one of a thousand files, so both sizes work on the same repository, with warm
// workspaces. It then measures a resume of the larger run, until that agent starts.
func thousandTasks(b *testing.B, t track) {
	build := func(n int) (time.Duration, *exec.Cmd) {
		tasks := independent(n+1, 0)
		for _, task := range tasks[:n] {
			tasks[n].BlockedBy = append(tasks[n].BlockedBy, task.ID)
		}
		t.plan(tasks)
		t.write("tasks/"+tasks[n].ID, `: >"$WORK/last"; echo '{"error": {"kind": "auth", "message": "far enough"}}'; exit`)
		run, began := t.tewake("run", "Build", "--jobs", "8"), time.Now()
		if out, _ := run.CombinedOutput(); strings.Count(string(out), "landed; the branch") != n {
			b.Fatalf("not all landed\n%s", out[max(0, len(out)-2000):])
		}
		return time.Since(began), run
	}
	for _, task := range independent(1000, 0) {
		t.write("repo/"+task.Files[0], "")
	}
	t.Run("sh", "-ec", "git add -A; git commit -qm Many")
	build(16)
	for b.Loop() {
		hundred, _ := build(100)
		thousand, run := build(1000)
		b.ReportMetric(ratio(thousand, hundred), "x-hundred")
		b.ReportMetric(thousand.Seconds(), "s")
		b.ReportMetric(peakMB(run), "peak-MB")
	}
	var resumes []time.Duration
	for range 5 {
		t.Check(os.Remove(filepath.Join(t.Work, "last")))
		began := time.Now()
		_ = t.tewake("resume", "last").Run() // it parks again
		resumes = append(resumes, t.touched("last").Sub(began))
	}
	steps := 0
	t.journal(func(j *journal.Journal) {
		r, err := j.Find("last")
		t.Check(err)
		finished, err := r.StepsAfter(0, nil, journal.TurnStep, journal.CheckStep, journal.LandStep)
		t.Check(err)
		if steps = len(finished); steps < 5000 {
			b.Fatalf("only %d steps were resumed", steps)
		}
	})
	b.ReportMetric(milliseconds(median(resumes)), "resume-ms")
	b.ReportMetric(float64(steps), "resumed-steps")
}

// thousandRuns stores 999 further runs with the tasks, progress and usage of a real one.
func thousandRuns(b *testing.B, t track) {
	t.plan(independent(5, 0))
	t.build(4)
	t.journal(func(j *journal.Journal) {
		model, err := j.Find("1")
		t.Check(err)
		entries := []journal.Entry{journal.Stage{Seq: 1, Command: "run", Standing: journal.Standing{State: journal.Done}}}
		plan, _, err := status.Tasks(model)
		t.Check(err)
		events, err := model.LatestEvents(0, 1000)
		t.Check(err)
		spending, err := model.Spending()
		t.Check(err)
		entries = append(entries, journal.Plan(plan))
		for _, e := range events {
			entries = append(entries, e)
		}
		for _, s := range spending {
			entries = append(entries, s)
		}
		pins, err := model.Pins()
		t.Check(err)
		for range 999 {
			r, lock, err := j.Begin(journal.NewRun{Workflow: "run", Slug: "stored", Title: "Stored", Base: model.Base, BranchPrefix: "tewake/", Pins: pins})
			t.Check(err)
			t.Check(r.Write(entries...))
			lock.Release()
		}
	})
	commands := map[string][]string{"ms": {"status"}, "one-run-ms": {"status", "500"}, "all-json-ms": {"status", "--json"}, "version-ms": {"version"}}
	took := map[string][]time.Duration{}
	for b.Loop() {
		for range 21 {
			for unit, args := range commands {
				took[unit] = append(took[unit], timed(b, t.tewake(args...)))
			}
		}
	}
	for unit, all := range took {
		b.ReportMetric(milliseconds(median(all)), unit)
	}
}

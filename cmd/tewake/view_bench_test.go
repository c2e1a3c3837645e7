package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/scenario"
)

// BenchmarkTerminal measures `tewake watch` in a pseudo-terminal, on a live run
// that has been given 500 tasks and 5,000 steps: the time to its first screen, the
// time from a write to the screen, and its share of a core while nothing changes.
func BenchmarkTerminal(b *testing.B) {
	binary, p := scenario.Build(b), scenario.Open(b, "testdata/view.txtar")
	released := func(args ...string) *exec.Cmd {
		cmd := p.Command("tewake", args...)
		cmd.Path = binary
		return cmd
	}
	sit(p, released("run", "--plan", "../plan.md", "--confirm", "--plain")).press("", "Your answer")
	j, err := journal.Open(filepath.Join(p.Work, "repo", ".git"))
	p.Check(err)
	defer func() { p.Check(j.Close()) }()
	r, err := j.Find("1")
	p.Check(err)
	p.Check(r.Write(manySteps()...))

	watch := func(meanwhile func(sitting)) (opened, cpu time.Duration) {
		began := time.Now()
		s := sit(p, released("watch"))
		s.press("", "of 500 tasks", "q leave")
		opened = time.Since(began)
		meanwhile(s)
		s.press("q")
		s.ends(3)
		return opened, s.cmd.ProcessState.UserTime() + s.cmd.ProcessState.SystemTime()
	}
	var opens, cpus, changes []time.Duration
	for b.Loop() {
		opened, cpu := watch(func(sitting) {})
		opens, cpus = append(opens, opened), append(cpus, cpu)
	}
	watch(func(s sitting) {
		for i := range 20 {
			time.Sleep(time.Duration(100+7*i) * time.Millisecond) // at every phase of the view's looking
			news, began := fmt.Sprintf("change %d.", i), time.Now()
			p.Check(r.Write(journal.Event{At: began, Text: news}))
			s.press("", news)
			changes = append(changes, time.Since(began))
		}
	})
	const idle = 20 * time.Second
	_, cpu := watch(func(sitting) { time.Sleep(idle) })

	median := func(all []time.Duration) time.Duration { return slices.Sorted(slices.Values(all))[len(all)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(median(opens).Milliseconds()), "open-ms")
	b.ReportMetric(float64(median(cpus).Milliseconds()), "open-and-close-cpu-ms")
	b.ReportMetric(float64(median(changes).Milliseconds()), "change-ms")
	b.ReportMetric(float64(slices.Max(changes).Milliseconds()), "worst-change-ms")
	b.ReportMetric(100*(cpu-median(cpus)).Seconds()/idle.Seconds(), "idle-%")
}

func manySteps() []journal.Entry {
	var plan journal.Plan
	var entries []journal.Entry
	result := json.RawMessage(`{"result": {"summary": "Done.", "report": "` + strings.Repeat("A line of the report. ", 50) + `"}, "commit": "c"}`)
	at := time.Now().Add(-3 * time.Hour)
	for i := range 500 {
		task := planfile.Task{ID: fmt.Sprint(i + 1), Title: fmt.Sprint("Move handler ", i+1)}
		if i >= 50 {
			task.BlockedBy = []string{fmt.Sprint(i - 49)}
		}
		plan, entries = append(plan, task), append(entries, journal.Mark{Task: task.ID, State: journal.TaskDone})
		for n := range 10 {
			key := fmt.Sprintf("task-%s/implementer/%d", task.ID, n+1)
			entries = append(entries,
				journal.Step{Key: key, Kind: journal.TurnStep, Role: "implementer", Agent: "scripted", Task: task.ID, Attempt: 1, Started: at, Finished: at.Add(time.Second), Data: result},
				journal.Spend{Step: key, Role: "implementer", Agent: "scripted", Task: task.ID, Turns: 1, USD: new(0.01)},
				journal.Event{At: at, Subject: key, Text: "Done."},
			)
			at = at.Add(2 * time.Second)
		}
	}
	return append([]journal.Entry{plan}, entries...)
}

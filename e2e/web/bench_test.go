//go:build e2e

package web_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/planfile"
)

// largeRun stores a live run of 500 tasks and 5,000 steps, eight tasks at a time.
// The last steps are under way.
func largeRun(t testing.TB, p project) *journal.Run {
	const tasks, steps, jobs = 500, 10, 8
	j := must(journal.Create(filepath.Join(p.dir, ".git")))(t)
	r, lock, err := j.Begin(journal.NewRun{Workflow: "run", Slug: "large", Title: "A scripted run of 500 tasks", Pins: journal.Pins{Request: []byte("{}"), Settings: []byte("{}")}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { lock.Release(); _ = j.Close() })
	var plan journal.Plan
	var entries []journal.Entry
	for n := range tasks {
		task := planfile.Task{ID: strconv.Itoa(n + 1), Title: fmt.Sprintf("Move module %d to the new API", n+1)}
		if n >= 25 {
			task.BlockedBy = []string{strconv.Itoa(n - 24), strconv.Itoa(n/25*25 - n%7)}
		}
		state := journal.TaskDone
		for i := range steps {
			role := []string{"implementer", "refactorer", "code-reviewer", "task-manager"}[i%4]
			began := time.Now().Add(time.Duration((n-tasks)/jobs*steps+i-steps) * time.Minute)
			step := journal.Step{
				Key: fmt.Sprintf("task-%s/%s/%d", task.ID, role, i), Kind: journal.TurnStep, Role: role, Agent: "scripted", Task: task.ID, Attempt: 1,
				Started: began, Finished: began.Add(time.Minute), Data: json.RawMessage(`{"result": {"summary": "A scripted summary of about the length that a real one has, in one or two sentences."}}`),
			}
			if n > tasks-jobs && i == steps-1 {
				step.Finished, step.Data, state = time.Time{}, json.RawMessage("{}"), journal.TaskRunning
			}
			entries = append(entries, step, journal.Spend{Step: step.Key, Role: role, Task: task.ID, Turns: 1, USD: new(0.02)})
		}
		plan, entries = append(plan, task), append(entries, journal.Mark{Task: task.ID, State: state})
	}
	if err := r.Write(append([]journal.Entry{plan}, entries...)...); err != nil {
		t.Fatal(err)
	}
	return r
}

// painted waits for the next frame.
var painted = chromedp.Evaluate[chromedp.Void]("new Promise(done => requestAnimationFrame(() => setTimeout(done)))", chromedp.EvalAwaitPromise)

// meter returns a function that tells the processor time of the page's main thread since.
func (b browser) meter() func() time.Duration {
	must(chromedp.Call(b.ctx, performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"}))(b.t)
	return func() (used time.Duration) {
		for _, m := range must(chromedp.Call(b.ctx, performance.GetMetrics, struct{}{}))(b.t).Metrics {
			if m.Name == "TaskDuration" {
				used = time.Duration(m.Value * float64(time.Second))
			}
		}
		must(chromedp.Call(b.ctx, performance.Disable, struct{}{}))(b.t)
		return used
	}
}

// BenchmarkOpen is from asking a view that has read nothing to the painted page.
// The processor times, tewake's with its start, depend less on what else the machine does.
func BenchmarkOpen(b *testing.B) {
	p, tab := newProject(b), newBrowser(b)
	largeRun(b, p)
	for _, view := range []string{"tasks", "timeline", "steps"} {
		b.Run(view, func(b *testing.B) {
			var page, tewake time.Duration
			for b.Loop() {
				b.StopTimer()
				url, stop := p.ui()
				tab.do(chromedp.Navigate("about:blank"))
				used := tab.meter()
				b.StartTimer()
				tab.do(chromedp.Navigate(url+"&run=1&view="+view), painted)
				b.StopTimer()
				page, tewake = page+used(), tewake+stop()
				tab.sees("#figures", "5000 steps")
				b.StartTimer()
			}
			b.ReportMetric(float64(page.Milliseconds())/float64(b.N), "cpu-ms-page")
			b.ReportMetric(float64(tewake.Milliseconds())/float64(b.N), "cpu-ms-tewake")
		})
	}
}

// BenchmarkChange is from another process's write to the painted page.
func BenchmarkChange(b *testing.B) {
	p, tab := newProject(b), newBrowser(b)
	r, turns := largeRun(b, p), 5000
	url, _ := p.ui()
	for _, view := range []string{"tasks", "timeline"} {
		b.Run(view, func(b *testing.B) {
			tab.do(chromedp.Navigate(url + "&run=1&view=" + view))
			var slowest time.Duration
			for b.Loop() {
				b.StopTimer()
				time.Sleep(time.Duration(500+turns*37%100) * time.Millisecond) // out of step with the view's looks
				b.StartTimer()
				began := time.Now()
				if turns++; r.Write(journal.Spend{Turns: 1}) != nil {
					b.Fatal("the journal took no write")
				}
				tab.sees("#figures b", strconv.Itoa(turns))
				tab.do(painted)
				slowest = max(slowest, time.Since(began))
			}
			b.ReportMetric(float64(slowest.Milliseconds()), "ms-slowest")
		})
	}
}

// BenchmarkIdle is the share of a core that tewake and the page take while turns
// are under way in silence. tewake's is beyond that of a view that is ended once open.
func BenchmarkIdle(b *testing.B) {
	p, tab := newProject(b), newBrowser(b)
	largeRun(b, p)
	open := func() (stop func() time.Duration) {
		url, end := p.ui()
		tab.do(chromedp.Navigate(url+"&run=1"), chromedp.Sleep(time.Second))
		return end
	}
	opening, stop := open()(), open()
	used := tab.meter()
	for b.Loop() {
		time.Sleep(time.Minute)
	}
	b.ReportMetric(100*float64(used())/float64(b.Elapsed()), "%core-page")
	b.ReportMetric(100*float64(stop()-opening)/float64(b.Elapsed()), "%core-tewake")
}

package status_test

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
)

func at(second int) time.Time { return time.Unix(1_800_000_000+int64(second)*10, 0) }

func turn(task, role string, from, to int, data string) journal.Step {
	s := journal.Step{Key: "task-" + task + "/" + role + "/1", Input: "base", Kind: journal.TurnStep, Role: role, Task: task, Attempt: 1, Started: at(from), Data: json.RawMessage(data)}
	if to > 0 {
		s.Finished = at(to)
	}
	return s
}

func TestDetailFollowsARun(t *testing.T) {
	j, err := journal.Create(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer j.Close() //nolint:errcheck // a test's
	r, lock, err := j.Begin(journal.NewRun{Workflow: "run", Slug: "x"})
	if err != nil {
		t.Fatal(err)
	}
	var reader status.Reader
	read := func(entries ...journal.Entry) status.Detail {
		t.Helper()
		if err := r.Write(entries...); err != nil {
			t.Fatal(err)
		}
		d, err := reader.Read(r)
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	expect := func(d status.Detail, want ...string) {
		t.Helper()
		var got []string
		for _, s := range d.Steps {
			line := s.Task + " " + s.Name + " " + string(s.Outcome)
			if s.Critical {
				line += " critical"
			}
			got = append(got, line)
		}
		if !slices.Equal(got, want) {
			t.Errorf("steps are %q, want %q", got, want)
		}
	}

	first := read(
		journal.Plan{{ID: "1"}, {ID: "2"}, {ID: "3", BlockedBy: []string{"1", "2"}}},
		journal.Mark{Task: "1", State: journal.TaskRunning}, journal.Mark{Task: "2", State: journal.TaskRunning},
		turn("1", "implementer", 1, 0, `{}`),
		turn("2", "implementer", 2, 3, `{"result": {"summary": "two"}, "commit": "c2"}`),
		turn("2", "refactorer", 3, 3, `{"skipped": true}`),
		journal.Step{Key: "task-2/check/1", Kind: journal.CheckStep, Started: at(3), Finished: at(4), Data: json.RawMessage(`[{"name": "test", "state": "failed"}]`)},
		journal.Spend{Step: "task-2/implementer/1", Task: "2", Turns: 1, USD: new(0.25)},
		journal.Spend{Step: "task-2/implementer/1", Task: "2", USD: new(0.5)},
	)
	expect(first, "1 implementer running critical", "2 implementer done", "2 checks failed")
	if s := first.Steps[1]; s.Summary != "two" || s.From != "base" || s.To != "c2" || *s.CostUSD != 0.75 {
		t.Errorf("the finished turn is %+v", s)
	}
	if len(first.Waves) != 2 || !slices.Equal(first.Waves[0][1].Steps, []int{1, 2}) || first.Waves[1][0].ID != "3" {
		t.Errorf("waves are %+v", first.Waves)
	}

	later := read(
		turn("1", "implementer", 1, 6, `{"result": {"summary": "one"}, "commit": "base"}`),
		journal.Mark{Task: "3", State: journal.TaskRunning},
		turn("3", "code-reviewer", 6, 7, `{"result": {"summary": "no", "verdict": "revise"}}`),
		turn("3", "implementer", 7, 0, `{}`),
	)
	expect(later, "1 implementer done critical", "2 implementer done", "2 checks failed", "3 code-reviewer sent back critical", "3 implementer running critical")
	expect(first, "1 implementer running critical", "2 implementer done", "2 checks failed")

	lock.Release()
	if last := read().Steps[4]; last.Outcome != status.Stopped {
		t.Errorf("with no process, the last step is %s", last.Outcome)
	}
	failed := read(turn("3", "implementer", 7, 8, `{"failure": {"kind": "crash"}, "progress": {"conversation": {"worker": "w1"}}}`))
	if last := failed.Steps[4]; last.Outcome != status.Broke || last.Worker != "w1" {
		t.Errorf("a turn that failed on a worker is %+v", last)
	}
}

func TestADesignsTaskTakesSeveralStepsAtOnce(t *testing.T) {
	j, err := journal.Create(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer j.Close() //nolint:errcheck // a test's
	r, lock, err := j.Begin(journal.NewRun{Workflow: "design", Slug: "x"})
	if err != nil {
		t.Fatal(err)
	}
	defer lock.Release()
	err = r.Write(
		journal.Plan{{ID: "1"}}, journal.Mark{Task: "1", State: journal.TaskRunning},
		turn("1", "first", 1, 0, `{}`), turn("1", "second", 2, 3, `{"result": {"findings": "of its own shape", "summary": "two"}, "commit": "c2"}`),
	)
	if err != nil {
		t.Fatal(err)
	}
	d, err := new(status.Reader).Read(r)
	if err != nil {
		t.Fatal(err)
	}
	if d.Steps[0].Outcome != status.Underway || d.Steps[1].Summary != "two" || d.Steps[1].To != "c2" {
		t.Errorf("steps are %+v", d.Steps)
	}
}

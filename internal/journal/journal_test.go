package journal

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tewake/tewake/internal/fault"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func create(t *testing.T, dir string) *Journal {
	t.Helper()
	j, err := Create(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = j.Close() })
	return j
}

func begin(t *testing.T, j *Journal) (*Run, *Lock) {
	t.Helper()
	r, lock, err := j.Begin(NewRun{Workflow: "run", Slug: "x", Pins: Pins{json.RawMessage("{}"), json.RawMessage("{}")}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(lock.Release)
	return r, lock
}

func TestRunsBegunAtOnceGetTheirOwnNumbersAndWorkspaces(t *testing.T) {
	dir := t.TempDir()
	got := make([]string, 8)
	var workspaces sync.Map
	var group sync.WaitGroup
	for i := range got {
		group.Go(func() {
			j := create(t, dir) // a connection of its own, as another process has
			r, _ := begin(t, j)
			got[i] = r.ID
			if other, taken := workspaces.LoadOrStore(must(j.Lease(r.ID, "task", "agent")), r.ID); taken {
				t.Errorf("%s and %s share a workspace", r.ID, other)
			}
		})
	}
	group.Wait()
	slices.Sort(got)
	for i, id := range got {
		if want := fmt.Sprintf("%04d-x", i+1); id != want {
			t.Errorf("got %s, want %s", id, want)
		}
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	must(create(t, dir).db.Exec(`PRAGMA user_version = 99`))
	_, err := Open(dir)
	if input, ok := errors.AsType[*fault.Input](err); !ok || !strings.Contains(input.Hint, "newer tewake") {
		t.Errorf("got %v, want the advice to upgrade", err)
	}
}

func TestWritesAreDurable(t *testing.T) {
	j := create(t, t.TempDir())
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2"} {
		if got := must(first(list(j, itself[string], "PRAGMA "+pragma))); got != want {
			t.Errorf("%s is %s, want %s", pragma, got, want)
		}
	}
}

func TestAFinishedStepNeverChanges(t *testing.T) {
	r, _ := begin(t, create(t, t.TempDir()))
	err := r.Write(
		Step{Key: "a/1", Input: "c1", Data: json.RawMessage(`"progress"`)},
		Step{Key: "a/1", Input: "c1", Data: json.RawMessage(`"outcome"`), Finished: time.Now()},
		Step{Key: "a/1", Input: "c1", Data: json.RawMessage(`"late"`)},
	)
	if step := must(r.Step("a/1", "c1")); err != nil || string(step.Data) != `"outcome"` {
		t.Errorf("got %s, %v", step.Data, err)
	}
	if step := must(r.Step("a/1", "c2")); step.Data != nil {
		t.Errorf("another input found %s", step.Data)
	}
}

func TestAFullDiskIsNamedAndLosesNoEntry(t *testing.T) {
	j := create(t, t.TempDir())
	r, _ := begin(t, j)
	must(j.db.Exec(`PRAGMA max_page_count = 1`)) // as many as there are
	if err := r.Write(File{"a", strings.Repeat("x", 1<<20)}); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("got %v, want ENOSPC", err)
	}
	must(j.db.Exec(`PRAGMA max_page_count = 100000`))
	if err := r.Write(File{"b", ""}); err != nil {
		t.Fatal(err)
	}
	if got := must(r.FilePaths()); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("stored %q", got)
	}
}

func TestAQuestionTakesOneAnswer(t *testing.T) {
	r, _ := begin(t, create(t, t.TempDir()))
	q := must(r.Ask(1, "ask/1", "c1", Question{Text: "Well?"}))
	if again := must(r.Ask(1, "ask/1", "c1", Question{})); again.Number != q.Number {
		t.Errorf("asking again gave %s after %s", again.ID(), q.ID())
	}
	other := must(r.Ask(1, "ask/1", "c2", Question{}))
	answer := Message{Kind: Answer, Question: q.Number, Option: "approve", Channel: ByCommand}
	if first, second := r.Post(answer), r.Post(answer); first != nil || !errors.Is(second, ErrAnswered) {
		t.Errorf("two answers gave %v and %v", first, second)
	}
	if open := must(r.OpenQuestions()); len(open) != 1 || open[0].Number != other.Number {
		t.Errorf("open: %v, want only the question about the other commit", open)
	}
}

func TestOnlyALateWordThatNoStepTookIsMissed(t *testing.T) {
	r, _ := begin(t, create(t, t.TempDir()))
	after := func(what string, err error, since int64, want bool) {
		t.Helper()
		if missed := must(r.Missed(since)); err != nil || missed != want {
			t.Errorf("after %s: missed is %v, with %v", what, missed, err)
		}
	}
	q := must(r.Ask(1, "ask/1", "c1", Question{}))
	after("a pause", r.Post(Message{Kind: Pause}), 0, false)
	after("an answer", r.Post(Message{Kind: Answer, Question: q.Number}), 0, true)
	after("one that is not late", nil, must(r.Latest()), false)
	after("its step", r.Write(Step{Key: "ask/1", Input: "c1", Finished: time.Now()}), 0, false)
	after("feedback", r.Post(Message{Kind: Feedback}), 0, true)
	taken := fmt.Appendf(nil, `{"feedback": [{"seq": %d}]}`, must(r.Latest()))
	after("its step", r.Write(Step{Key: "receive/1", Kind: ReceiveStep, Finished: time.Now(), Data: taken}), 0, false)
}

func TestOneProcessHasARun(t *testing.T) {
	r, lock := begin(t, create(t, t.TempDir()))
	if _, err := r.Lock(); !errors.Is(err, ErrLive) || !must(r.Live()) {
		t.Errorf("a second lock gave %v", err)
	}
	lock.Release()
	if must(r.Live()) {
		t.Error("the run is live with no lock")
	}
}

// A run's entries share a transaction, so one that fails takes the others with it.
func TestEntriesOfOneCallAreStoredTogether(t *testing.T) {
	r, _ := begin(t, create(t, t.TempDir()))
	if err := r.Write(File{"a", ""}, broken{}); err == nil {
		t.Fatal("no error")
	}
	if got := must(r.FilePaths()); len(got) > 0 {
		t.Errorf("stored %q", got)
	}
}

type broken struct{}

func (broken) write(*sql.Tx, int) error { return errors.New("broken") }

func TestCurrentLeavesOutOnlyOldRunsThatHaveEnded(t *testing.T) {
	j, err := Create(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer j.Close() //nolint:errcheck // a test's
	stand := func(r *Run, state State) error { return r.Write(Stage{Seq: 1, Standing: Standing{State: state}}) }
	for _, end := range []func(*Run) error{
		func(r *Run) error { return stand(r, Done) },
		func(r *Run) error { return stand(r, Failed) },
		(*Run).Cancel,
		func(r *Run) error { return errors.Join(stand(r, Done), r.Post(Message{Kind: Feedback})) },
		func(r *Run) error { return stand(r, Done) },
	} {
		r, lock, err := j.Begin(NewRun{Slug: "x"})
		if err != nil || end(r) != nil {
			t.Fatal("store a run:", err)
		}
		lock.Release()
	}
	runs, others, err := j.Current(1)
	var numbers []int
	for _, r := range runs {
		numbers = append(numbers, r.Number)
	}
	if !slices.Equal(numbers, []int{2, 4, 5}) || others != 2 || err != nil {
		t.Errorf("runs %v and %d others, %v", numbers, others, err)
	}
}

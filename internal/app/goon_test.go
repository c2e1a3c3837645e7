package app

import (
	"slices"
	"testing"

	"github.com/tewake/tewake/internal/journal"
)

func TestAJobLooksForAMissedWordBeforeAndAfterItLetsGo(t *testing.T) {
	store, err := journal.Create(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close() //nolint:errcheck // a temporary folder
	for foundAt, want := range map[int][]bool{1: {true}, 2: {true, false}, 0: {true, false}} {
		r, lock, err := store.Begin(journal.NewRun{Workflow: runCommand, Slug: "a", Pins: journal.Pins{Request: []byte("{}"), Settings: []byte("{}")}})
		if err != nil {
			t.Fatal(err)
		}
		var live []bool // at each look
		next := passOn(lock, func() (*Job, bool) {
			now, _ := r.Live()
			if live = append(live, now); len(live) == foundAt {
				return &Job{}, true
			}
			return nil, false
		})
		if !slices.Equal(live, want) || (next == nil) != (foundAt == 0) || next != nil && (next.lock == lock) != (foundAt == 1) {
			t.Errorf("with a word at look %d: live at the looks %v, and the successor is %+v", foundAt, live, next)
		}
		lock.Release()
	}
}

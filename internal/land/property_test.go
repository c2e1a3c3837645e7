package land_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tewake/tewake/internal/land"
)

// TestMain seeds the property test and keeps it short. Flags on the command
// line, such as -rapid.checks=500 -rapid.seed=0, still win.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "12", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func TestTheBranchStaysGreenAndNothingLandsTwice(t *testing.T) {
	f := newFixture(t)
	held := f.adds("held")
	// Of the rivals, and of the clashes, one can land.
	requests := map[string][]land.Change{}
	for i := range 3 {
		for _, kind := range []string{"good", "bad", "rival"} {
			id := fmt.Sprint(kind, i)
			requests[id] = []land.Change{f.adds(id)}
		}
		clash, dependent := fmt.Sprint("clash", i), fmt.Sprint("good-on-held", i)
		requests[clash] = []land.Change{f.change(clash, f.base, files{"shared": clash})}
		requests[dependent] = []land.Change{held, f.change(dependent, held.Commit, files{dependent: ""})}
	}
	batches := rapid.SliceOfNDistinct(rapid.SampledFrom(slices.Sorted(maps.Keys(requests))), 1, 7, rapid.ID)
	mishaps := rapid.SampledFrom(append([]string{"", "user"}, slices.Sorted(maps.Keys(crashes))...))

	rapid.Check(t, func(t *rapid.T) {
		f.newRun()
		toldDone := map[string]bool{}
		send := func(ids []string) {
			var batch [][]land.Change
			for _, id := range ids {
				batch = append(batch, requests[id])
			}
			for i, o := range f.together(batch...) {
				if o.err != nil && !errors.Is(o.err, errCrash) {
					t.Fatal(o.err)
				}
				if o.err == nil && toldDone[ids[i]] && !o.Done {
					t.Fatalf("%s had landed, and now has not", ids[i])
				}
				toldDone[ids[i]] = toldDone[ids[i]] || o.Done
			}
		}
		for round := range rapid.IntRange(1, 3).Draw(t, "rounds") {
			ids, mishap := batches.Draw(t, "batch"), mishaps.Draw(t, "mishap")
			if crash := crashes[mishap]; crash != nil {
				crash(f)
				send(ids)
				f.ledger.intend, f.duringCheck = nil, nil
				f.restart()
			} else if mishap == "user" {
				f.duringCheck = func(context.Context) error { f.userCommits(fmt.Sprint("user", round)); return nil }
			}
			send(ids)
		}

		equal(t, "was ever red", slices.ContainsFunc(f.reflog(), f.red), false)
		times := map[string]int{}
		for _, word := range strings.Fields(f.log()) {
			times[word]++
		}
		for id, isDone := range toldDone {
			equal(t, id+" landed", times[id], map[bool]int{true: 1}[isDone])
			equal(t, id+" was wrongly refused", strings.HasPrefix(id, "good") && !isDone, false)
		}
		equal(t, "held landed twice", times["held"] > 1, false)
	})
}

package engine

import (
	"testing"

	"github.com/tewake/tewake/internal/config"
)

// fleetOf has workers with that many jobs in all.
type fleetOf int

func (f fleetOf) Jobs() int      { return int(f) }
func (fleetOf) Obstacle() string { return "" }

func TestJobsDefaultToTheWorkersTotal(t *testing.T) {
	for _, c := range []struct{ given, total, want int }{{0, 12, 12}, {0, 2, 2}, {0, 0, 1}, {3, 12, 3}} {
		x := &execution{Env: Env{Config: config.Config{Jobs: c.given}, Fleet: fleetOf(c.total)}}
		for ok := true; ok; {
			_, _, ok = x.enterTurn(Player{Agent: "scripted"})
		}
		if x.turns.flying != c.want {
			t.Errorf("%+v lets %d turns start at once", c, x.turns.flying)
		}
	}
}

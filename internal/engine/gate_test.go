package engine

import (
	"testing"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/journal"
)

func TestTurnsInFlightCountAgainstABudget(t *testing.T) {
	spent := journal.Total{Turns: 4, Counted: 4, Priced: 4, Input: 400, USD: 4}
	for budget, want := range map[config.Budget]int{
		{USD: 4}: 0, {USD: 4.5}: 1, {USD: 6.5}: 3, {USD: 100}: 8, {Tokens: 600}: 2, {Turns: 9}: 5, {}: 8,
	} {
		x := &execution{Env: Env{Config: config.Config{Jobs: 8, Budget: budget}}, turns: turnGate{spent: spent}}
		for ok := true; ok; {
			_, _, ok = x.enterTurn(Player{Agent: "scripted"})
		}
		if x.turns.flying != want {
			t.Errorf("%+v lets %d turns start at once, want %d", budget, x.turns.flying, want)
		}
	}
}

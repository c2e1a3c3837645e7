package engine

import (
	"slices"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/journal"
)

// Tolerate stops failures of the base from holding anything back, in this stage
// and in every later one of the run.
func (s *Scope) Tolerate(failures check.Report) {
	id := journal.Step{Key: s.stepKey("tolerate"), Kind: journal.TolerateStep}
	tolerances := step(s, id, func(*pending) []check.Tolerance { return failures.Tolerances() })
	s.x.change(func() { s.x.tolerated = tolerances })
}

// loadTolerances takes up what the run has last tolerated.
func (x *execution) loadTolerances() error {
	steps, err := x.Run.Steps(journal.TolerateStep)
	if err != nil || len(steps) == 0 {
		return err
	}
	last := steps[len(steps)-1]
	return decodeStep(last.Key, last.Data, &x.tolerated)
}

func (x *execution) tolerances() []check.Tolerance {
	x.mu.Lock()
	defer x.mu.Unlock()
	return slices.Clone(x.tolerated)
}

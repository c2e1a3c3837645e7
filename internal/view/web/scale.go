package web

import (
	"slices"
	"sort"
	"time"
)

// scale maps a run's time to percent of a width. It folds long pauses, such as a
// night's wait for an answer, which would leave no room for the work.
type scale struct {
	// Between two knots the mapping is linear.
	times  []time.Time
	shares []float64
	Folds  []fold
}

// fold is a pause that is drawn shorter than it was.
type fold struct {
	X, Width float64
	Took     time.Duration
}

// newScale spans whole. work is in the order of its beginnings.
func newScale(whole span, work []span) scale {
	var pauses []span
	busy, end := whole.To.Sub(whole.From), whole.From
	for _, w := range append(slices.Clone(work), span{whole.To, whole.To}) {
		if w.From.After(end) {
			pauses, busy = append(pauses, span{end, w.From}), busy-w.From.Sub(end)
		}
		end = later(end, w.To)
	}
	folded := max(busy/25, time.Millisecond)
	s := scale{times: []time.Time{whole.From}, shares: []float64{0}}
	advance := func(to time.Time, by time.Duration) {
		s.times, s.shares = append(s.times, to), append(s.shares, s.shares[len(s.shares)-1]+float64(by))
	}
	for _, pause := range pauses {
		if took := pause.To.Sub(pause.From); took > max(4*folded, 5*time.Second) {
			advance(pause.From, pause.From.Sub(s.times[len(s.times)-1]))
			s.Folds = append(s.Folds, fold{s.shares[len(s.shares)-1], float64(folded), took})
			advance(pause.To, folded)
		}
	}
	advance(whole.To, max(whole.To.Sub(s.times[len(s.times)-1]), 1))

	unit := s.shares[len(s.shares)-1] / 100
	for i := range s.shares {
		s.shares[i] /= unit
	}
	for i := range s.Folds {
		s.Folds[i].X, s.Folds[i].Width = s.Folds[i].X/unit, s.Folds[i].Width/unit
	}
	return s
}

func (s scale) x(t time.Time) float64 {
	i := sort.Search(len(s.times), func(i int) bool { return s.times[i].After(t) })
	if i == 0 {
		return 0
	} else if i == len(s.times) {
		return 100
	}
	return s.shares[i-1] + (s.shares[i]-s.shares[i-1])*float64(t.Sub(s.times[i-1]))/float64(s.times[i].Sub(s.times[i-1]))
}

// elapsed undoes x, and returns the time since the start.
func (s scale) elapsed(x float64) time.Duration {
	i := min(sort.Search(len(s.shares), func(i int) bool { return s.shares[i] > x }), len(s.shares)-1)
	part := (x - s.shares[i-1]) / max(s.shares[i]-s.shares[i-1], 1e-12)
	return s.times[i-1].Sub(s.times[0]) + time.Duration(part*float64(s.times[i].Sub(s.times[i-1])))
}

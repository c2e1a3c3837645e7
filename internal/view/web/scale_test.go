package web

import (
	"math"
	"testing"
	"time"
)

func TestScaleFoldsANightsWait(t *testing.T) {
	at := func(minutes time.Duration) time.Time { return time.Unix(0, 0).Add(minutes * time.Minute) }
	s := newScale(span{at(0), at(625)}, []span{{at(0), at(10)}, {at(5), at(8)}, {at(610), at(625)}})
	if len(s.Folds) != 1 || s.Folds[0].Took != 10*time.Hour {
		t.Fatalf("the folds are %+v", s.Folds)
	}
	// 25 minutes of work, and the pause as wide as one more.
	for minutes, want := range map[time.Duration]float64{0: 0, 10: 10, 610: 11, 625: 26} {
		x := s.x(at(minutes))
		if math.Abs(x-100*want/26) > 1e-6 || s.elapsed(x).Round(time.Second) != minutes*time.Minute {
			t.Errorf("minute %d is at %.2f%%, which stands for %v", minutes, x, s.elapsed(x))
		}
	}
}

package app

import (
	"testing"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/status"
)

func TestARunIsResumedIfNoProcessHearsTheUser(t *testing.T) {
	waiting, parked := status.Run{State: journal.Waiting, Live: true}, status.Run{State: journal.Waiting}
	for name, c := range map[string]struct {
		first, later status.Run
		resumed      bool
	}{
		"it works":               {first: status.Run{State: journal.Running, Live: true}},
		"it has parked":          {first: parked, resumed: true},
		"it is about to exit":    {first: waiting, later: parked, resumed: true},
		"it takes the answer":    {first: waiting, later: status.Run{State: journal.Running, Live: true}},
		"it takes it, and fails": {first: waiting, later: status.Run{State: journal.Failed}},
		"it ends unawares":       {first: waiting, later: status.Run{State: journal.Done, Unheard: 1}, resumed: true},
	} {
		resumed := false
		err := goOn(c.first, func() (status.Run, error) { return c.later, nil }, func() error { resumed = true; return nil })
		if err != nil || resumed != c.resumed {
			t.Errorf("%s: resumed is %v, with %v", name, resumed, err)
		}
	}
}

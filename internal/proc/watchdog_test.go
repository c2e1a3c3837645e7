package proc

import (
	"errors"
	"strings"
	"testing"
	"time"
)

func TestWatchdog(t *testing.T) {
	const bound = 10 * time.Second // ten ticks
	done, busy := func() bool { return true }, func() bool { return false }
	for name, tc := range map[string]struct {
		c       Command
		ticks   string // o: standard output printed, e: standard error did, .: neither
		lingers bool
		err     error
	}{
		"silence":                {Command{Idle: bound}, "..........", false, ErrIdle},
		"output resets idling":   {Command{Idle: bound}, ".........o.........e..........", false, ErrIdle},
		"but not the deadline":   {Command{Timeout: bound}, "oooooooooo", false, ErrTimeout},
		"lingering":              {Command{Done: done, Linger: bound}, "..oeeeeeeeeee", true, nil},
		"silent, but at work":    {Command{Done: busy, Linger: bound, Idle: 2 * bound}, strings.Repeat(".", 20), false, ErrIdle},
		"done when time runs up": {Command{Done: done, Linger: bound, Timeout: bound}, "oooooooooo", true, nil},
	} {
		t.Run(name, func(t *testing.T) {
			dog := newWatchdog(tc.c)
			for i, tick := range tc.ticks {
				lingers, err := dog.tick(tick == 'o', tick == 'e')
				if i < len(tc.ticks)-1 && (lingers || err != nil) {
					t.Fatalf("stopped early, at tick %d: %v, %v", i+1, lingers, err)
				}
				if i == len(tc.ticks)-1 && (lingers != tc.lingers || !errors.Is(err, tc.err)) {
					t.Errorf("the last tick gave %v, %v", lingers, err)
				}
			}
		})
	}
}

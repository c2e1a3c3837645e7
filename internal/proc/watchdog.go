package proc

import "time"

// watchdog measures time in the ticks that it is given. A ticker drops the
// ticks that nobody received, so a sleeping laptop or a Ctrl-Z costs a child
// one period at most.
type watchdog struct {
	c      Command
	period time.Duration

	elapsed      time.Duration
	silent       time.Duration
	stdoutSilent time.Duration
}

func newWatchdog(c Command) *watchdog {
	period := time.Second
	for _, bound := range []time.Duration{c.Timeout, c.Idle, c.Linger} {
		if bound > 0 {
			period = min(period, max(bound/10, time.Millisecond))
		}
	}
	return &watchdog{c: c, period: period}
}

// tick counts one period, given which streams printed in it, and says whether
// to stop the child: because it lingers, or for an error.
func (w *watchdog) tick(stdout, stderr bool) (lingers bool, err error) {
	w.elapsed += w.period
	w.silent += w.period
	w.stdoutSilent += w.period
	if stdout {
		w.stdoutSilent = 0
	}
	if stdout || stderr {
		w.silent = 0
	}
	switch {
	case w.c.Timeout > 0 && w.elapsed >= w.c.Timeout:
		err = ErrTimeout
	case w.c.Idle > 0 && w.silent >= w.c.Idle:
		err = ErrIdle
	}
	if w.c.Done != nil && (err != nil || w.stdoutSilent >= w.c.Linger) && w.c.Done() {
		return true, nil
	}
	return false, err
}

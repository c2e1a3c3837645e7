package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/remote"
	"github.com/tewake/tewake/internal/text"
)

// Reach is a step on the remote or the forge, whose outcome holds for input. f
// is called again after a crash, an outage or a rate limit, so it must look for
// its own trace before it writes, as the methods of Remote do. If it is refused,
// s is suspended with the cause, and a resumed run calls f again.
func Reach[T any](s *Scope, name, input string, f func(context.Context, *remote.Remote) (T, error)) T {
	id := journal.Step{Key: s.stepKey(name), Input: input, Kind: journal.OutsideStep}
	return step(s, id, func(*pending) T { return reach(s, id.Key, f) })
}

// maxOutages bounds the tries in a row that the network or the forge may fail.
const maxOutages = 6

func reach[T any](s *Scope, key string, f func(context.Context, *remote.Remote) (T, error)) T {
	x := s.x
	// What is about to be sent must be in the journal first.
	s.must(x.Run.Write())
	for outages := 0; ; {
		began := time.Now()
		value, err := f(x.ctx, x.Remote)
		problem, known := errors.AsType[*forge.Error](err)
		if !known {
			s.must(err)
			return value
		}
		s.alive()
		if time.Since(began) > time.Minute { // it worked for a while
			outages = 0
		}
		why := suspension{reason: refused, message: x.Remote.Explain(err)}
		switch outages++; {
		case problem.Kind == forge.Auth:
			why.reason = journal.ForAuth
		case problem.Kind == forge.Limit:
			why.reason, why.until = journal.ForLimit, time.Now().Add(max(time.Until(problem.Until), time.Second<<min(outages-1, 8)))
			why.passes = time.Until(why.until) < time.Duration(x.Config.Timeouts.Limit)
			why.message += "; waiting until " + why.until.Local().Format(time.DateTime+" MST")
		case problem.Kind == forge.Transient && outages <= maxOutages:
			pause := x.Remote.Pace.Poll << outages / 4
			x.show(key, journal.Warn, fmt.Sprintf("%s; trying again in %s", text.Line(why.message, 300), pause))
			s.sleep(pause)
			continue
		}
		x.show(key, journal.Bad, why.message)
		s.await(func() (bool, suspension) { return why.passes && !time.Now().Before(why.until), why })
	}
}

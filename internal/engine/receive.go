package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/remote"
)

// Listening is what a standing team listens for, and what it has heard already.
type Listening struct {
	// Pull is the number of a pull request, if there is one, last pushed at Commit.
	Pull           int
	Commit         string
	Heard, Ignored []string // comments
	// File is a file of the user's, if there is one, and Seen is how it was.
	File string
	Seen Imported
	Head string // of the run's branch, which verify or the user may move
	// Wait stands by until there is news.
	Wait bool

	after int64 // the last feedback that any step has heard
}

// News is what has come from outside. It is stored, and so is the record of which
// messages and comments a step consumed.
type News struct {
	Feedback []journal.Message `json:"feedback,omitempty"`
	remote.Talk
	FileChanged bool `json:"file_changed,omitempty"`
	Moved       bool `json:"moved,omitempty"`
}

// CallsForWork reports whether there is more than comments that are not heard.
func (n News) CallsForWork() bool {
	return len(n.Feedback)+len(n.Comments) > 0 || n.Conflicts || n.FileChanged || n.Moved
}

// Any reports whether there is anything at all.
func (n News) Any() bool { return n.CallsForWork() || len(n.Ignored) > 0 }

// Receive returns what is new. While it waits the run is on standby: the process
// ends, or under Env.Watch stays and polls. Neither takes a turn.
func (s *Scope) Receive(l Listening) News {
	x := s.x
	id := journal.Step{Key: s.stepKey("receive"), Kind: journal.ReceiveStep}
	return step(s, id, func(*pending) News {
		var err error
		l.after, err = x.Run.Heard()
		for s.must(err); ; {
			news := reach(s, id.Key, func(ctx context.Context, _ *remote.Remote) (News, error) { return x.look(ctx, l) })
			why := suspension{reason: standby, passes: x.Watch}
			if news.State == forge.Merged {
				d := s.delivery()
				d.Pull.State = forge.Merged
				x.Run.Add(d)
				why = suspension{reason: standby, message: fmt.Sprintf("the pull request has been merged; end the team with `tewake disband %d`", x.Run.Number)}
			}
			if news.Any() || !l.Wait {
				return news
			}
			s.standBy(l, why)
		}
	})
}

func (x *execution) look(ctx context.Context, l Listening) (news News, err error) {
	if l.Pull != 0 {
		news.Talk, err = x.Remote.Listen(ctx, l.Pull, l.Commit, l.Heard, l.Ignored)
	}
	if err == nil && news.State != forge.Merged {
		var head string
		head, err = x.queue.Head(ctx)
		news.Moved = head != l.Head
	}
	news.FileChanged = l.File != "" && x.read(l.File) != l.Seen
	x.mu.Lock()
	defer x.mu.Unlock()
	news.Feedback = x.feedbackAfter(l.after)
	return news, err
}

func (x *execution) feedbackAfter(seq int64) []journal.Message {
	return slices.DeleteFunc(slices.Clone(x.feedback), func(m journal.Message) bool { return m.Seq <= seq })
}

// standBy blocks s until another look is worth taking.
func (s *Scope) standBy(l Listening, why suspension) {
	x := s.x
	stirred := false
	ctx, stop := context.WithCancel(x.ctx)
	defer stop()
	if why.passes {
		// Looking is not work: s stays blocked meanwhile, and the run on standby.
		x.scopes.Go(func() {
			x.watch(ctx, l)
			x.change(func() { stirred = true })
		})
	}
	s.await(func() (bool, suspension) { return stirred || len(x.feedbackAfter(l.after)) > 0, why })
}

// watch polls until there is news, or an error that will not pass by itself.
func (x *execution) watch(ctx context.Context, l Listening) {
	for pause := time.Duration(0); ; {
		pause = x.Remote.Pace.After(pause)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		news, err := x.look(ctx, l)
		if problem, ok := errors.AsType[*forge.Error](err); ok && problem.Kind == forge.Transient {
			continue
		}
		if err != nil || news.Any() || news.State == forge.Merged {
			return
		}
	}
}

package engine

import (
	"context"
	"path"
	"runtime"
	"strconv"

	"github.com/tewake/tewake/internal/journal"
)

// Scope is a sequence of steps, used by one goroutine. It counts each name, so
// a step keeps its key whatever other scopes do, and whatever steps of other
// names a later release puts before it.
type Scope struct {
	x      *execution
	ctx    context.Context // ends with the execution, or when a graph stops the scope's node
	key    string
	counts map[string]int
	seat   *seat // if the scope is part of a graph's node

	lastEdit int64 // the Seq of the last edit that Edits has returned
}

// RunID returns the ID of the run.
func (s *Scope) RunID() string { return s.x.Run.ID }

// Key returns the scope's key, which no other scope of the run has.
func (s *Scope) Key() string { return s.key }

// NewID returns a name that nothing else in the run has, such as for a change.
func (s *Scope) NewID(kind string) string { return s.stepKey(kind) }

func (s *Scope) count(name string) int {
	if s.counts == nil {
		s.counts = map[string]int{}
	}
	s.counts[name]++
	return s.counts[name]
}

// stepKey returns the key of the next step with that name: task-3/implementer/2.
func (s *Scope) stepKey(name string) string {
	return path.Join(s.key, name, strconv.Itoa(s.count(name)))
}

// peekKey is stepKey for a step that may not be taken.
func (s *Scope) peekKey(name string) string {
	return path.Join(s.key, name, strconv.Itoa(s.counts[name]+1))
}

// child returns the next scope with that name: task-3, then task-3~2.
func (s *Scope) child(name string) *Scope {
	if n := s.count(name + "~"); n > 1 {
		name += "~" + strconv.Itoa(n)
	}
	return &Scope{x: s.x, ctx: s.ctx, key: path.Join(s.key, name)}
}

// within returns the scope at key, which carries on s in the same goroutine.
func (s *Scope) within(key string) *Scope { return &Scope{x: s.x, ctx: s.ctx, key: key, seat: s.seat} }

// Do runs f in a scope of its own and stores what it returns. From then on f,
// and all inside it, is skipped. name must be one segment of a path.
func Do[T any](s *Scope, name string, f func(*Scope) T) T {
	return Once(s.within(s.child(name).key), f)
}

// Once is Do for a scope that is there already and has no other work, such as
// a branch of All.
func Once[T any](s *Scope, f func(*Scope) T) T {
	return step(s, journal.Step{Key: s.key, Kind: journal.GroupStep}, func(p *pending) T {
		p.with = append(p.with, journal.Withdraw{Stage: s.x.Stage.Seq, Under: s.key + "/"})
		return f(s)
	})
}

// Keep returns value as it was when the run first came here.
func Keep[T any](s *Scope, name string, value T) T {
	return step(s, journal.Step{Key: s.stepKey(name), Kind: journal.NoteStep}, func(*pending) T { return value })
}

// Branch is one of the things that All does at once.
type Branch struct {
	Name string
	Run  func(*Scope)
}

// All runs the branches at once, each in a scope of its own, and returns when
// all have. Unlike Do it stores nothing, so branches may set their caller's
// variables, each its own.
func All(s *Scope, branches ...Branch) {
	scopes := make([]*Scope, len(branches))
	for i, b := range branches {
		scopes[i] = s.child(b.Name)
	}
	s.join(scopes, func(i int, s *Scope) { branches[i].Run(s) })
}

func (s *Scope) join(children []*Scope, run func(int, *Scope)) {
	left := len(children)
	for i, child := range children {
		s.x.spawn(child, func(s *Scope) { run(i, s) }, func() { left-- })
	}
	s.await(func() (bool, suspension) { return left == 0, suspension{} })
}

// Abort ends the run as failed. A resumed run carries on from here, so that an
// abort can be thought better of.
func (s *Scope) Abort(why string) {
	fresh := false
	step(s, journal.Step{Key: s.stepKey("abort"), Kind: journal.QuestionStep}, func(*pending) string {
		fresh = true
		return why
	})
	if fresh {
		s.x.halt(journal.Standing{State: journal.Failed, Message: why})
		runtime.Goexit()
	}
}

// Cancel ends the run for good, at the user's word.
func (s *Scope) Cancel(why string) {
	s.x.halt(journal.Standing{State: journal.Cancelled, Message: why})
	runtime.Goexit()
}

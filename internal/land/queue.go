package land

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tewake/tewake/internal/git"
)

// Queue lands changes on one run's branch. It is safe for concurrent use, and
// has no goroutine: the callers of Land take turns to do the work of all.
type Queue struct {
	repo        *git.Repo
	run, branch string
	check       CheckFunc
	history     history

	// turn holds a token while a caller works, and guards red and blocked.
	turn    chan struct{}
	red     map[string]bool // trees that failed their checks
	blocked bool            // the branch was checked out when last looked at

	// moving is held from the last look at who still waits until they are told
	// of the move, so that a caller who gave up has not landed.
	moving sync.Mutex

	mu      sync.Mutex
	parts   [][]*request // what is left of a batch that was split, in order
	waiting []*request   // the next batch
}

// request is one call of Land.
type request struct {
	changes   []Change
	cancelled func() error
	answer    chan answer // has room for the one answer
}

type answer struct {
	landing Landing
	err     error
}

func (r *request) gaveUp() bool { return r.cancelled() != nil }

// NewQueue returns the queue of a branch that exists. A run has one at a time.
func NewQueue(repo *git.Repo, run, branch string, ledger Ledger, check CheckFunc) *Queue {
	return &Queue{
		repo: repo, run: run, branch: branch, check: check,
		history: history{repo: repo, ledger: ledger},
		turn:    make(chan struct{}, 1), red: map[string]bool{},
	}
}

// Head returns the commit that the branch is at now.
func (q *Queue) Head(ctx context.Context) (string, error) {
	head, err := q.repo.Resolve(ctx, "refs/heads/"+q.branch)
	if err != nil || head != "" {
		return head, err
	}
	return "", fmt.Errorf("read branch %s: it was deleted; bring it back with `git branch %s %s`, then resume the run",
		q.branch, q.branch, q.history.lastKnown())
}

// Landed returns those of ids that the branch has now.
func (q *Queue) Landed(ctx context.Context, ids []string) ([]string, error) {
	head, err := q.Head(ctx)
	if err != nil {
		return nil, err
	}
	landed, err := q.history.at(ctx, head)
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !landed.has(id) }), err
}

// Land puts changes on the branch in one move, or none of them: a task's held
// ancestors in order, then its own. Those that have landed are skipped, so it
// is safe to call again after any error or crash. Calls that wait at the same
// time are checked together.
//
// A conflict or a failed check is a Landing that is not Done. An error is a
// *CheckedOutError, that of ctx, or a fault of git, the ledger or the check.
func (q *Queue) Land(ctx context.Context, changes []Change) (Landing, error) {
	r := &request{changes: changes, cancelled: ctx.Err, answer: make(chan answer, 1)}
	q.mu.Lock()
	q.waiting = append(q.waiting, r)
	q.mu.Unlock()

	for len(r.answer) == 0 && ctx.Err() == nil {
		select {
		case a := <-r.answer:
			return a.landing, a.err
		case <-ctx.Done():
		case q.turn <- struct{}{}:
			q.takeTurn(ctx, r)
		}
	}
	if len(r.answer) == 0 {
		q.moving.Lock()
		defer q.moving.Unlock()
	}
	select {
	case a := <-r.answer:
		return a.landing, a.err
	default:
		return Landing{}, ctx.Err()
	}
}

// takeTurn works on the next batch, unless own has been answered meanwhile.
func (q *Queue) takeTurn(ctx context.Context, own *request) {
	defer func() { <-q.turn }()
	if len(own.answer) > 0 {
		return
	}
	b := &batch{queue: q, requests: q.next()}
	if len(b.requests) == 0 {
		return
	}
	if err := b.settle(ctx); err != nil && ctx.Err() == nil {
		b.answerAll(answer{err: err})
	}
	// Whoever is left lost a race, or the caller who did the work gave up.
	q.putFirst(b.requests)
}

// next takes the requests to try together.
func (q *Queue) next() []*request {
	q.mu.Lock()
	defer q.mu.Unlock()
	var requests []*request
	if len(q.parts) > 0 {
		requests, q.parts = q.parts[0], q.parts[1:]
	} else {
		requests, q.waiting = q.waiting, nil
	}
	return slices.DeleteFunc(requests, (*request).gaveUp)
}

// putFirst makes requests the next batch.
func (q *Queue) putFirst(requests []*request) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(requests) > 0 {
		q.parts = slices.Insert(q.parts, 0, slices.Clone(requests))
	}
}

// postpone has requests tried when the fate of the present batch is known,
// ahead of those that came since.
func (q *Queue) postpone(requests []*request) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = slices.Concat(requests, q.waiting)
}

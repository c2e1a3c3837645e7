package land

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/git"
)

// batch is one try at landing requests together.
type batch struct {
	queue *Queue
	// requests are those that have been neither answered nor queued again.
	requests []*request

	head    string // the branch when the try began
	landed  idSet  // at head
	tip     string // head with the requests merged
	intents []Intent
}

// settle runs the checks at most once, and takes from b.requests those whose
// way on is then decided.
func (b *batch) settle(ctx context.Context) (err error) {
	q := b.queue
	if b.head, err = q.Head(ctx); err != nil {
		return err
	}
	if b.landed, err = q.history.at(ctx, b.head); err != nil {
		return err
	}
	if slices.ContainsFunc(b.requests, b.landedBefore) {
		return b.confirm(ctx)
	}
	// While the branch stays checked out, asking again should cost no check.
	if q.blocked {
		if err := q.requireFree(ctx); err != nil {
			return err
		}
	}
	if err := b.merge(ctx); err != nil || len(b.requests) == 0 {
		return err
	}

	tree, err := q.repo.Tree(ctx, b.tip)
	if err != nil {
		return err
	}
	single := len(b.requests) == 1
	if q.red[tree] && !single {
		b.split()
		return nil
	}
	if b.tip != b.head {
		if err := q.repo.Pin(ctx, q.run, b.tip); err != nil {
			return err
		}
	}
	report, err := q.check(ctx, b.tip, single)
	// A check that was cut short says nothing about the tree.
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	if report.Green() {
		delete(q.red, tree)
		return b.move(ctx, report)
	}
	q.red[tree] = true
	if single {
		b.answerAll(answer{landing: Landing{Head: b.head, Report: report}})
	} else {
		b.split()
	}
	return nil
}

func (b *batch) landedBefore(r *request) bool {
	return len(outstanding(r.changes, b.landed.has)) == 0
}

// confirm answers the requests that have nothing left to land.
func (b *batch) confirm(ctx context.Context) error {
	b.queue.putFirst(slices.DeleteFunc(slices.Clone(b.requests), b.landedBefore))
	b.requests = slices.DeleteFunc(b.requests, func(r *request) bool { return !b.landedBefore(r) })
	report, err := b.queue.check(ctx, b.head, len(b.requests) == 1)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	b.answerAll(answer{landing: Landing{Done: true, Head: b.head, Report: report}})
	return nil
}

func (b *batch) split() {
	half := len(b.requests) / 2
	b.queue.putFirst(b.requests[half:])
	b.queue.putFirst(b.requests[:half])
	b.requests = nil
}

// move takes the branch to the tip, which has passed. It leaves the requests
// unanswered if the branch has moved, or one of them was given up, meanwhile.
func (b *batch) move(ctx context.Context, report check.Report) error {
	q := b.queue
	q.moving.Lock()
	defer q.moving.Unlock()
	if slices.ContainsFunc(b.requests, (*request).gaveUp) {
		return nil
	}
	if err := q.history.ledger.Intend(b.intents); err != nil {
		return fmt.Errorf("record the intent to land: %w", err)
	}
	if b.tip != b.head {
		if err := q.requireFree(ctx); err != nil {
			return err
		}
		if err := q.repo.MoveBranch(ctx, q.branch, b.head, b.tip, b.reason()); errors.Is(err, git.ErrMoved) {
			return nil
		} else if err != nil {
			return err
		}
	}
	q.history.advance(b.tip, b.landed, b.intents)
	b.answerAll(answer{landing: Landing{Done: true, Head: b.tip, Report: report}})
	return nil
}

// reason is the move's line in the reflog.
func (b *batch) reason() string {
	const most = 20
	var ids []string
	for _, intent := range b.intents[:min(most, len(b.intents))] {
		ids = append(ids, intent.ID)
	}
	if len(b.intents) > most {
		ids = append(ids, fmt.Sprintf("and %d more", len(b.intents)-most))
	}
	return "tewake: land " + strings.Join(ids, ", ")
}

func (b *batch) answerAll(a answer) {
	for _, r := range b.requests {
		r.answer <- a
	}
	b.requests = nil
}

// requireFree returns a *CheckedOutError if the branch is checked out.
func (q *Queue) requireFree(ctx context.Context) error {
	path, err := q.repo.CheckedOut(ctx, q.branch)
	if q.blocked = path != ""; q.blocked {
		return &CheckedOutError{Path: path}
	}
	return err
}

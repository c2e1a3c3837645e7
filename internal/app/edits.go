package app

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
	"github.com/tewake/tewake/internal/workspace"
)

// How a run learns what the user has changed by hand.

// handEdits is what the user has changed by hand. Its Range is zero if nothing of it can land.
type handEdits struct {
	engine.Range
	linksOut []string // left out, since they lead out of the tree
}

// edits returns what the user has changed in a visited workspace and the run has
// not been told. No turn may be under way there.
func (a *App) edits(ctx context.Context, r *journal.Run, v visited) (none handEdits, err error) {
	pool, err := a.pool()
	if err != nil {
		return none, err
	}
	ws := pool.Open(v.Workspace)
	if v.From == "" {
		last, err := engine.LastTurnOf(r, "", v.Task)
		if v.From = ws.Left(); err != nil || last.CutShort || v.From == "" { // then nothing tells the user's from the agent's
			return none, err
		}
	}
	if err := ws.IncludeStaged(ctx); err != nil && !errors.Is(err, workspace.ErrGone) {
		return none, err
	}
	snap, err := ws.Snapshot(ctx, "the user's edits")
	if errors.Is(err, workspace.ErrGone) {
		return none, nil
	} else if err != nil {
		return none, err
	}
	a.warnOfPrivate(snap)
	edited, linksOut, err := a.repo.WithoutLinksOut(ctx, v.From, snap.Commit)
	if err != nil {
		return none, err
	}
	changes, err := a.repo.Changes(ctx, v.From, edited)
	if err != nil || len(changes) == 0 {
		return handEdits{linksOut: linksOut}, err
	}
	to, err := a.repo.Graft(ctx, edited, v.From)
	if err != nil {
		return none, err
	}
	return handEdits{engine.Range{From: v.From, To: to}, linksOut}, a.repo.Pin(ctx, r.ID, to)
}

// takeEdits hands a locked run what the user has changed in the workspaces that they visited.
func (a *App) takeEdits(ctx context.Context, r *journal.Run) error {
	return a.handOver(ctx, r, true, func(visited) bool { return true })
}

// beforeRetry hands a live run the edits to a failed task, which its next attempt would wipe out.
func (a *App) beforeRetry(r *journal.Run, task string) error {
	if live, err := r.Live(); err != nil || !live {
		return err
	}
	return a.handOver(context.Background(), r, false, func(v visited) bool { return v.Task == task })
}

// handOver posts the edits of some visits. With retry, edits answer their task's failure.
func (a *App) handOver(ctx context.Context, r *journal.Run, retry bool, which func(visited) bool) error {
	visits, err := a.visits(r)
	if err != nil {
		return err
	}
	for _, v := range visits {
		if !which(v) {
			continue
		}
		if err := a.warnOfIgnoredEdits(ctx, v); err != nil {
			return err
		}
		edits, err := a.edits(ctx, r, v)
		if len(edits.linksOut) > 0 {
			warning := "these links in the workspace that you opened lead out of the repository, so they are not taken: " + text.Some(edits.linksOut)
			a.Progress(journal.Event{At: time.Now(), Level: journal.Warn, Text: warning})
		}
		if err == nil && edits.To != "" {
			err = a.postEdits(r, v, edits.Range, retry)
		}
		if v.From = ""; err == nil {
			err = v.save()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *App) postEdits(r *journal.Run, v visited, edits engine.Range, retry bool) error {
	implementer, err := engine.LastTurnOf(r, steps.Implementer.Name, v.Task)
	if err != nil {
		return err
	}
	kind := journal.Edit
	if v.Holder == visitor {
		kind = journal.Feedback
	} else if implementer.Unfinished {
		kind = journal.EditInTurn
	}
	pool, err := a.pool()
	if err != nil {
		return err
	}
	if err := r.Post(journal.EditMessage(kind, v.Holder, edits.From, edits.To)); err != nil {
		return err
	}
	if err := pool.Open(v.Workspace).Leave(edits.To); err != nil {
		return err
	}
	open, err := r.OpenQuestions()
	for _, q := range open {
		if retry && q.Kind.Fails() && q.Task == v.Task && q.Task != "" && slices.Contains(q.Options, engine.Retry) {
			err = errors.Join(err, r.Post(journal.Message{Kind: journal.Answer, Question: q.Number, Option: engine.Retry, Channel: journal.ByOpen}))
		}
	}
	return err
}

// upToDate refuses to go on from a branch that lacks what the user has asked for since.
func (a *App) upToDate(ctx context.Context, r *journal.Run) error {
	stages, err := r.Stages()
	if err != nil || r.Cancelled {
		return err
	}
	_, unheard, err := reopened(r, stages)
	if err != nil {
		return err
	}
	what := "feedback"
	if !unheard {
		what = "edits"
		if unheard, err = a.hasEdits(ctx, r); err != nil || !unheard {
			return err
		}
	}
	return fault.New("%s has not taken up your %s yet", r.ID, what).Remedy("Let it do that first, with `tewake resume %d`.", r.Number)
}

// hasEdits reports whether a run that is not live has yet to be told of edits.
func (a *App) hasEdits(ctx context.Context, r *journal.Run) (bool, error) {
	visits, err := a.visits(r)
	if err != nil || len(visits) == 0 {
		return false, err
	}
	if live, err := r.Live(); err != nil || live {
		return false, err
	}
	for _, v := range visits {
		if edits, err := a.edits(ctx, r, v); err != nil || edits.To != "" {
			return err == nil, err
		}
	}
	return false, nil
}

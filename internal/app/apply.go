package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
)

// Applied is what `tewake apply` did. If there are conflicts, nothing changed.
type Applied struct {
	Run       string       `json:"run"`
	Branch    string       `json:"branch"`
	Changed   []git.Change `json:"changed"`
	Conflicts []string     `json:"conflicts"`
	// Warning says that the run had failed its verification.
	Warning string `json:"warning,omitempty"`

	empty   bool     // nothing has landed
	ignored []string // the user's files that `git merge` would overwrite
}

// Summary says what happened, and what to do about a conflict.
func (a Applied) Summary() string {
	switch {
	case len(a.ignored) > 0:
		return fmt.Sprintf("nothing was applied: the run's work conflicts with your checkout in %s; "+
			"git ignores what you have at %s, so a merge would overwrite it and no stash holds it; "+
			"move that out of the checkout, and apply again",
			text.Some(a.Conflicts), strings.Join(a.ignored, ", "))
	case len(a.Conflicts) > 0:
		return fmt.Sprintf("nothing was applied: the run's work conflicts with your checkout in %s; put your changes aside with `git stash -u`, or commit them and resolve it with `git merge %s`",
			text.Some(a.Conflicts), a.Branch)
	case a.empty:
		return "nothing to apply: nothing has landed on " + a.Branch
	case len(a.Changed) == 0:
		return "nothing to apply: your checkout has all that has landed on " + a.Branch
	}
	return "applied as uncommitted changes: " + text.Count(len(a.Changed), "file")
}

// Apply brings what a run has landed into the checkout, as uncommitted changes.
func (a *App) Apply(ctx context.Context, ref string) (Applied, error) {
	r, err := a.find(ref)
	if err != nil {
		return Applied{}, err
	}
	if err := a.repo.RequireVersion(ctx); err != nil {
		return Applied{}, err
	}
	if err := a.upToDate(ctx, r); err != nil {
		return Applied{}, err
	}
	applied, err := a.apply(ctx, r)
	if err != nil || len(applied.Conflicts) > 0 {
		return applied, err
	}
	// This makes good a `--then apply` that met a conflict.
	stages, err := r.Stages()
	for _, stage := range stages {
		if stage.Command == verifyCommand && stage.State == journal.Failed {
			applied.Warning = fmt.Sprintf("this run has failed its verification; see `tewake status %d`", r.Number)
		}
		if stage.Command == applyCommand && stage.State == journal.Failed {
			stage.Standing = journal.Standing{State: journal.Done}
			err = errors.Join(err, r.Write(stage))
		}
	}
	return applied, err
}

func (a *App) apply(ctx context.Context, r *journal.Run) (Applied, error) {
	ctx = context.WithoutCancel(ctx) // half an apply would be worse than a late Ctrl-C
	head, err := a.head(ctx, r)
	if err != nil {
		return Applied{}, err
	}
	origin, err := a.origin(ctx, r)
	if err != nil {
		return Applied{}, err
	}
	work, earlier, err := a.workToApply(ctx, r, head)
	if err != nil {
		return Applied{}, err
	}
	done, err := a.repo.Apply(ctx, origin, work, earlier...)
	if err == nil && len(done.Conflicts) == 0 {
		err = r.Write(journal.Step{Key: applyCommand, Input: head, Kind: journal.ApplyStep, Finished: time.Now()})
	}
	applied := Applied{Run: r.ID, Branch: r.Branch, Changed: listOf(done.Changed), Conflicts: listOf(done.Conflicts), empty: head == r.Base}
	if len(done.Conflicts) > 0 {
		applied.ignored, err = a.repo.IgnoredInTheWay(ctx, head)
	}
	return applied, err
}

// workToApply returns the commit that stands for head in the user's checkout, and the
// one that did when the run was last applied, if the branch still has that work.
func (a *App) workToApply(ctx context.Context, r *journal.Run, head string) (work string, earlier []string, err error) {
	work, err = a.withLeftOut(ctx, r, head)
	if err != nil {
		return "", nil, err
	}
	before, err := r.Steps(journal.ApplyStep)
	if err != nil || len(before) == 0 {
		return work, nil, err
	}
	last := before[len(before)-1].Input
	onBranch, err := a.repo.Reachable(ctx, head, []string{last})
	if err != nil || !onBranch[last] {
		return work, nil, err
	}
	applied, err := a.withLeftOut(ctx, r, last)
	if err == nil && applied != last { // the merge can begin there only if work descends from it
		work, err = a.repo.Join(ctx, work, applied, work)
	}
	return work, []string{applied}, err
}

// apply is the stage of `--then apply`.
func (j *Job) apply(ctx context.Context) journal.Standing {
	applied, err := j.app.apply(ctx, j.run)
	switch {
	case err != nil:
		return journal.Standing{State: journal.Failed, Message: fault.Explain(err)}
	case len(applied.Conflicts) > 0:
		return journal.Standing{State: journal.Failed, Message: applied.Summary()}
	}
	j.say(journal.Good, "%s", applied.Summary())
	return journal.Standing{State: journal.Done}
}

// Diff writes what a run has landed, and returns the files that differ.
func (a *App) Diff(ctx context.Context, w io.Writer, ref string, opt git.DiffOptions) ([]git.Change, error) {
	r, err := a.find(ref)
	if err != nil {
		return nil, err
	}
	head, err := a.head(ctx, r)
	if err != nil {
		return nil, err
	}
	origin, err := a.origin(ctx, r)
	if err != nil {
		return nil, err
	}
	changes, err := a.repo.Changes(ctx, origin, head)
	if err != nil {
		return nil, err
	}
	return listOf(changes), a.repo.Diff(ctx, w, origin, head, opt)
}

package app

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/release"
)

// What a fleet's refs would publish of the user's own work.

// fleetPush returns the question that must be answered before a stage sends anything
// to a worker, or nil.
func (j *Job) fleetPush(ctx context.Context, stage journal.Stage) (*engine.FleetPush, error) {
	work, commits, allowed, err := j.usersWorkForFleet(ctx, stage)
	if err != nil || work.Empty() {
		return nil, err
	}
	list := work.List()
	secrets, err := j.secretsIn(ctx, commits, allowed)
	if err != nil {
		return nil, err
	}
	if len(secrets) > 0 {
		list += "\nIt seems to hold credentials:\n" + text.Bullets(secrets)
	}
	return &engine.FleetPush{
		Text: fmt.Sprintf("The fleet's refs on %s would publish work that is not the run's, to all who can read that remote.\n%s\n"+
			"approve sends it to the workers; abort stops. `tewake resume %d --local` works on this machine, and sends nothing.",
			j.fleet.Remote, list, j.run.Number),
		About: text.Digest(j.fleet.URL, list),
		Allow: func() error {
			var consents []journal.Entry
			for _, commit := range commits {
				consents = append(consents, j.fleetConsent(commit))
			}
			return j.run.Write(consents...)
		},
	}, nil
}

// secretsIn names the likely credentials in the history of commits, as far as it is neither
// published nor in that of allowed.
func (j *Job) secretsIn(ctx context.Context, commits, allowed []string) ([]string, error) {
	fetched, _, err := j.publishedForFleet(ctx)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, commit := range commits {
		found, err := engine.SecretsAdded(ctx, j.app.repo, git.Span{Tip: commit, Not: slices.Concat(fetched, allowed)}, j.app.masker)
		if err != nil {
			return nil, err
		}
		for _, secret := range found {
			names = append(names, secret.String())
		}
	}
	return text.Union(names), nil
}

// fleetConsent is the record that a commit may go to the fleet's remote, with its history.
func (j *Job) fleetConsent(commit string) journal.Step {
	return journal.Step{Key: "fleet-consent", Input: text.Digest(j.fleet.URL, commit), Kind: journal.NoteStep, Finished: time.Now()}
}

// usersWorkForFleet returns the work that the user has not let go to the fleet yet, the
// commits by which it enters the run, and the commits that they have allowed before.
func (j *Job) usersWorkForFleet(ctx context.Context, stage journal.Stage) (work release.UsersWork, commits, allowed []string, err error) {
	repo, base := j.app.repo, j.run.Base
	start, err := j.app.usersCommit(ctx, j.request.From, base)
	if err != nil {
		return work, nil, nil, err
	}
	unborn := j.request.From.Commit == "" && j.request.From.Branch != ""
	var tips []string
	if !unborn {
		tips = append(tips, start)
	}
	synced, err := j.syncedCommits(stage)
	if err != nil {
		return work, nil, nil, err
	}
	tips = append(tips, synced...)

	for _, commit := range text.Union(tips, []string{base}) {
		consent := j.fleetConsent(commit)
		stored, err := j.run.Step(consent.Key, consent.Input)
		if err != nil {
			return work, nil, nil, err
		}
		if stored.Finished.IsZero() {
			commits = append(commits, commit)
		} else {
			allowed = append(allowed, commit)
		}
	}
	if slices.Contains(commits, base) {
		isDocument := func(path string) bool { return slices.Contains(j.request.Documents.Files, path) }
		if work, err = release.Uncommitted(ctx, repo, start, base, j.request.Staged, isDocument); err != nil {
			return work, nil, nil, err
		}
	}
	work.Commits, err = j.unpushed(ctx, tips, allowed)
	return work, commits, allowed, err
}

// syncedCommits returns the user's commits that sync has merged, or will merge in stage.
func (j *Job) syncedCommits(stage journal.Stage) (commits []string, err error) {
	d, err := j.run.Delivery()
	for _, merged := range d.Merged {
		if merged.Local {
			commits = append(commits, merged.Commit)
		}
	}
	if stage.Command == syncCommand {
		commits = append(commits, j.request.Sync.Commit)
	}
	return commits, err
}

// unpushed returns the commits that tips reach and allowed does not, and that are not published.
func (j *Job) unpushed(ctx context.Context, tips, allowed []string) ([]git.Entry, error) {
	fetched, listed, err := j.publishedForFleet(ctx)
	if err != nil {
		return nil, err
	}
	commits, err := j.app.repo.Unpublished(ctx, tips, slices.Concat(allowed, fetched, listed))
	return engine.MaskSubjects(commits, j.app.masker), err
}

// publishedForFleet returns the heads of the branches of the fleet's remote: as they were
// last fetched, and as it lists them now, which this repository may lack. A remote with no
// branch is there only for the fleet's refs, and then the branches of every remote count.
func (j *Job) publishedForFleet(ctx context.Context) (fetched, listed []string, err error) {
	heads, unreachable := j.app.repo.ListRemote(ctx, j.fleet.Remote) // without an answer, the user is asked about more
	onlyForFleet := unreachable == nil && len(heads.Branches) == 0
	all, err := j.app.repo.Fetched(ctx)
	for name, commit := range all {
		if onlyForFleet || strings.HasPrefix(name, j.fleet.Remote+"/") {
			fetched = append(fetched, commit)
		}
	}
	return fetched, slices.Collect(maps.Values(heads.Branches)), err
}

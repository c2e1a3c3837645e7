package remote

import (
	"context"
	"errors"
	"strings"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/git"
)

func (r *Remote) forge() (forge.Forge, error) {
	if r.Forge == nil {
		return nil, refusal("the pull request cannot be reached: %s", r.NoForge)
	}
	return r.Forge, nil
}

// Pull reads a pull request, in any state.
func (r *Remote) Pull(ctx context.Context, number int) (forge.Pull, error) {
	f, err := r.forge()
	if err != nil {
		return forge.Pull{}, err
	}
	return f.Pull(ctx, number)
}

// OpenPull is Pull, and refuses one that can take no more work.
func (r *Remote) OpenPull(ctx context.Context, number int) (forge.Pull, error) {
	pull, err := r.Pull(ctx, number)
	if err != nil {
		return pull, err
	}
	return pull, requireOpen(pull)
}

func requireOpen(pull forge.Pull) error {
	switch pull.State {
	case forge.Closed:
		return refusal("the pull request %s was closed; reopen it to go on", pull.URL)
	case forge.Merged:
		return refusal("the pull request %s has been merged, and can take no more commits; further work needs a new run", pull.URL)
	default:
		return nil
	}
}

// Propose opens the pull request for a branch at commit, or brings it up to date.
// What people wrote in it stays. last is what an earlier call returned, if
// anything: the pull request as it was read back, with tewake's own title and text.
func (r *Remote) Propose(ctx context.Context, want forge.NewPull, commit string, last forge.Pull) (forge.Pull, error) {
	f, err := r.forge()
	if err != nil {
		return last, err
	}
	want.Title = r.Masker.String(want.Title)
	want.Body = r.Masker.String(want.Body)
	var pull forge.Pull
	if last.Number != 0 {
		pull, err = f.Pull(ctx, last.Number)
	} else if pull, err = f.FindPull(ctx, want.Branch); err == nil && pull.State != forge.Open && pull.Head != commit {
		pull, err = f.OpenPull(ctx, want)
	}
	if err == nil {
		err = requireOpen(pull)
	}
	if err != nil {
		return last, err
	}

	edited := pull
	if pull.Title == last.Title {
		edited.Title = want.Title
	}
	if edited.Body, err = r.body(ctx, last.Body, pull.Body, want.Body); err != nil {
		return last, err
	}
	if edited != pull {
		if err := f.EditPull(ctx, edited); err != nil {
			return last, err
		}
		if pull, err = f.Pull(ctx, pull.Number); err != nil {
			return last, err
		}
	}
	pull.Title, pull.Body = want.Title, want.Body
	return pull, nil
}

// body returns present with tewake's text changed from last to next. If people
// have edited the very lines that change, both versions stay.
func (r *Remote) body(ctx context.Context, last, present, next string) (string, error) {
	plain := strings.TrimSpace(strings.ReplaceAll(present, "\r\n", "\n")) // as a browser saves it
	switch {
	case last == next, strings.Contains(plain, next) && (!strings.Contains(last, next) || !strings.Contains(plain, last)):
		return present, nil
	case plain == "":
		return next, nil
	case last == "":
	case strings.Contains(plain, last):
		return strings.Replace(plain, last, next, 1), nil
	default:
		if merged, ok, err := r.Repo.MergeText(ctx, last+"\n", plain+"\n", next+"\n"); ok || err != nil {
			return strings.TrimSpace(merged), err
		}
	}
	return plain + "\n\n---\n\n" + next, nil
}

// MarkReady ends a pull request's time as a draft, and reports whether it is still one.
func (r *Remote) MarkReady(ctx context.Context, number int) (draft bool, err error) {
	pull, err := r.OpenPull(ctx, number)
	if err != nil || !pull.Draft {
		return pull.Draft, err
	}
	if err := r.Forge.MarkReady(ctx, pull); err != nil {
		return true, err
	}
	pull, err = r.Forge.Pull(ctx, number)
	return pull.Draft, err
}

// conflicts reports whether a pull request at commit cannot be merged. The forge's
// word lags behind the push that merges the base, and Gitea says nothing of a
// draft; so where it says yes, or if thorough, git decides.
func (r *Remote) conflicts(ctx context.Context, pull forge.Pull, commit string, thorough bool) (bool, error) {
	if !pull.Conflicts && !thorough {
		return false, nil
	}
	base, err := r.Head(ctx, r.Base.Name, pull.Base)
	if err != nil || base == "" {
		return false, err
	}
	shared, err := r.Repo.MergeBase(ctx, base, commit)
	if errors.Is(err, git.ErrUnrelated) {
		return pull.Conflicts, nil
	} else if err != nil || shared == base || pull.Conflicts {
		return shared != base, err
	}
	merged, err := r.Repo.Merge(ctx, shared, commit, base)
	return len(merged.Conflicts) > 0, err
}

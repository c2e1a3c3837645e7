// Package remote is the project beyond this machine: its git remotes and its forge.
//
// Each method that writes looks for its own earlier trace first, so calling it
// again after a crash or an error never does anything twice. An error that may
// pass, or that the user can put right, is a *forge.Error.
package remote

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/redact"
)

// Remote is where one run's work goes. It is safe for concurrent use.
type Remote struct {
	Repo *git.Repo
	Run  string
	// Push gets the branch, and Base has the one that it will be merged into.
	// They differ for a fork, and are zero if the repository has no remote.
	Push, Base git.Remote
	// Forge is nil if there is none, and NoForge then says why.
	Forge   forge.Forge
	NoForge string
	Login   string   // what to do when the forge refuses the token
	Bots    []string // that are heard without write access
	Pace    Pace
	Masker  *redact.Masker
	LogDir  string // for the output of CI jobs

	writers sync.Map // login to verdict
}

// Pace bounds waiting for a forge.
type Pace struct {
	CI    time.Duration // for the results on one commit
	Grace time.Duration // for the first sign of any
	Poll  time.Duration // the first pause between two looks
}

// After returns the pause that follows one of last, which is zero at first.
func (p Pace) After(last time.Duration) time.Duration { return min(max(p.Poll, last*3/2), 12*p.Poll) }

// Head returns the commit of a remote's branch, fetched, or "" if there is none.
func (r *Remote) Head(ctx context.Context, remote, branch string) (string, error) {
	if remote == "" || branch == "" {
		return "", nil
	}
	heads, err := r.list(ctx, remote)
	if err != nil || heads.Branches[branch] == "" {
		return "", err
	}
	commit, err := r.Repo.Fetch(ctx, r.Run, remote, branch, heads.Branches[branch])
	return commit, r.explain(ctx, "fetch "+branch+" from "+remote, err)
}

// Send pushes commit to branch. It reports false if the branch has commits that
// commit lacks, and then changes nothing.
func (r *Remote) Send(ctx context.Context, branch, commit string) (sent bool, err error) {
	pushErr := r.Repo.Push(ctx, r.Push.Name, branch, commit) // which does nothing if it is there
	if pushErr == nil {
		return true, nil
	}
	if head, err := r.Head(ctx, r.Push.Name, branch); err == nil && head != "" {
		shared, err := r.Repo.MergeBase(ctx, commit, head)
		if err != nil && !errors.Is(err, git.ErrUnrelated) {
			return false, err
		}
		if shared != head || shared == commit {
			return shared == commit, nil
		}
	}
	return false, r.explain(ctx, "push "+branch+" to "+r.Push.Name, pushErr)
}

// Create is Send for a branch that must be new. It reports false if someone else
// has made one of that name, and then changes nothing.
func (r *Remote) Create(ctx context.Context, branch, commit string) (sent bool, err error) {
	head, err := r.Head(ctx, r.Push.Name, branch)
	if err != nil {
		return false, err
	}
	if head != "" {
		return r.Repo.IsAncestor(ctx, commit, head) // an earlier try may have made it
	}
	return r.Send(ctx, branch, commit)
}

// Unpublished returns the commits that tips reach and that are on no branch of the
// remotes, newest first. known holds commits that are, which may spare the connection.
func (r *Remote) Unpublished(ctx context.Context, tips []string, known ...string) ([]git.Entry, error) {
	commits, err := r.Repo.Unpublished(ctx, tips, known)
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	fetched, err := r.Repo.Fetched(ctx)
	if err != nil {
		return nil, err
	}
	published := slices.Clone(known)
	for _, remote := range slices.Compact([]string{r.Push.Name, r.Base.Name}) {
		heads, err := r.list(ctx, remote)
		if err != nil {
			return nil, err
		}
		for branch, head := range heads.Branches {
			// A head that is not known may not be here. Its branch then counts as far as it was fetched.
			if !slices.Contains(known, head) {
				published = append(published, head, fetched[remote+"/"+branch])
			}
		}
	}
	return r.Repo.Unpublished(ctx, tips, published)
}

func (r *Remote) list(ctx context.Context, remote string) (git.RemoteHeads, error) {
	heads, err := r.Repo.ListRemote(ctx, remote)
	return heads, r.explain(ctx, "reach "+remote, err)
}

// explain gives an error of git's its kind.
func (r *Remote) explain(ctx context.Context, action string, err error) error {
	if err == nil || ctx.Err() != nil || errors.Is(err, syscall.ENOSPC) {
		return err
	}
	problem := &forge.Error{Kind: forge.Refused, Message: fmt.Sprintf("%s: %v", action, err)}
	switch git.TroubleOf(err) {
	case git.NoCredentials:
		problem.Kind = forge.Auth
		return gitLogin{problem}
	case git.NoConnection:
		problem.Kind = forge.Transient
	case git.OtherTrouble:
	}
	return problem
}

// gitLogin is an Auth error of git's, and not of the forge's API.
type gitLogin struct{ error }

func (e gitLogin) Unwrap() error { return e.error }

// Explain returns an error of a method for the user, with the remedy if it is about a login.
func (r *Remote) Explain(err error) string {
	message := r.Masker.String(err.Error())
	if _, ok := errors.AsType[gitLogin](err); ok {
		return message + "\nGive git credentials that need no prompt, through a credential helper or ssh-agent."
	}
	if problem, ok := errors.AsType[*forge.Error](err); ok && problem.Kind == forge.Auth {
		return message + "\n" + r.Login
	}
	return message
}

func refusal(format string, args ...any) error {
	return &forge.Error{Kind: forge.Refused, Message: fmt.Sprintf(format, args...)}
}

package turn

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workspace"
)

// CommitRequest asks for the commits that take Parent to the files of Source.
type CommitRequest struct {
	Step           string
	Parent, Source string
	Parts          []Part
	// Push, if set, has the pre-push hook run on the result.
	Push        *Push
	Preparation Preparation
	Timeout     time.Duration
	// BeforeSigning, if set, is told the name of the user's signer just before that runs.
	BeforeSigning func(program string)
}

// Part is one commit.
type Part struct {
	Message string `json:"message"`
	// Paths are taken as they are in From; with none, all of From is.
	From  string   `json:"from"`
	Paths []string `json:"paths,omitempty"`
	Merge string   `json:"merge,omitempty"` // its second parent
}

// Push is a push that is about to be made.
type Push struct {
	Remote, URL, Branch string
	Old                 string // what the remote has, if anything
}

// Committed is what came of a CommitRequest.
type Committed struct {
	// Tip is the last commit, pinned. It is empty if a hook refused.
	Tip     string        `json:"tip,omitempty"`
	Refusal *check.Result `json:"refusal,omitempty"`
	// Changed is a child of Source with what hooks changed in its files, if anything.
	Changed  string   `json:"changed,omitempty"`
	Warnings []string `json:"-"`
}

// Commit makes commits as the user would, with their identity, hooks and signing.
// Hooks run the project's code, so they run in the sandbox, on drafts of the commits in
// a workspace's own .git. Only the drafts' files and messages are taken from there.
// No ref of the user's moves. A signer that fails gives an error, and no Refusal.
func (l *Local) Commit(ctx context.Context, req CommitRequest) (res Committed, err error) {
	const holder = "commit"
	ws, err := l.Pool.Lease(l.Run, holder, workspace.Commit)
	if err != nil {
		return res, err
	}
	defer func() { err = errors.Join(err, l.Release(holder)) }()
	c := &committing{Local: l, req: req, ws: ws}
	res, err = c.prepare(ctx)
	if err == nil && res.Refusal == nil {
		err = c.commit(ctx, &res)
	}
	if res.Refusal != nil {
		res.Warnings = append(res.Warnings, res.Refusal.Denied...)
	}
	return res, err
}

// committing is one call of Commit.
type committing struct {
	*Local
	req   CommitRequest
	ws    *workspace.Workspace
	hooks string // the user's folder of hooks, if it is outside the workspace
}

func (c *committing) prepare(ctx context.Context) (res Committed, err error) {
	if err := c.checkout(ctx, c.ws, c.req.Source, c.req.Preparation); err != nil {
		return res, err
	}
	// The whole set-up runs each time, since a hook may run the tests on what it builds.
	setup, err := c.setUpForEditing(ctx, c.ws, c.req.Step, c.req.Source, c.req.Preparation)
	res.Warnings, res.Refusal = setup.warnings, setup.failure
	if err != nil || res.Refusal != nil {
		return res, err
	}
	c.hooks, err = c.ws.PrepareCommits(ctx, c.req.Parent)
	if err != nil {
		return res, err
	}
	_, err = c.git(ctx, "", "read-tree", "--reset", c.req.Parent)
	return res, err
}

func (c *committing) commit(ctx context.Context, res *Committed) (err error) {
	var drafts []draft
	for i, part := range c.req.Parts {
		res.Refusal, err = c.commitPart(ctx, i, part)
		if err != nil {
			return err
		}
		if res.Refusal != nil { // a formatter may have mended what it complains of
			snap, err := c.ws.Snapshot(ctx, "hooks")
			if err == nil && len(snap.Changes) > 0 {
				res.Changed, err = c.modified(ctx, snap)
			}
			return err
		}
		made, err := c.takeDraft(ctx, part)
		if err != nil {
			return err
		}
		drafts = append(drafts, made)
	}
	tip, err := c.finish(ctx, drafts)
	if err != nil {
		return err
	}
	if err := c.Repo.Pin(ctx, c.Run, tip); err != nil {
		return err
	}
	res.Changed, err = c.withTreeOf(ctx, tip)
	if err != nil {
		return err
	}
	if c.req.Push != nil && res.Changed == "" {
		res.Refusal, err = c.prePush(ctx, tip)
		if err != nil || res.Refusal != nil {
			return err
		}
	}
	res.Tip = tip
	return nil
}

// commitPart commits a part in the workspace's own .git, unless a hook refuses.
func (c *committing) commitPart(ctx context.Context, i int, part Part) (refusal *check.Result, err error) {
	if len(part.Paths) == 0 {
		_, err = c.git(ctx, "", "read-tree", "--reset", part.From)
	} else {
		_, err = c.git(ctx, strings.Join(part.Paths, "\x00"), "--literal-pathspecs", "reset", "--quiet", part.From, "--pathspec-from-file=-", "--pathspec-file-nul")
	}
	if err == nil && part.Merge != "" {
		err = c.ws.BeginMerge(part.Merge)
	}
	if err != nil {
		return nil, err
	}
	args := gitArgs("commit", "--quiet", "--no-gpg-sign", "--allow-empty", "--cleanup=whitespace", "--file=-")
	res, code, err := c.hooked(ctx, fmt.Sprintf("commit-%d", i+1), "git commit", args, part.Message)
	switch {
	case err != nil || code == 0:
		return nil, err
	case code == 128: // git's own complaint, which no change to the code would mend
		return nil, fmt.Errorf("git commit: %s", res.Excerpt)
	}
	return &res, nil
}

// takeDraft brings the commit that was just made of part into the user's repository.
func (c *committing) takeDraft(ctx context.Context, part Part) (draft, error) {
	commit, err := c.git(ctx, "", "rev-parse", "--verify", "HEAD")
	if err != nil {
		return draft{}, err
	}
	known := []string{c.req.Parent, c.req.Source, part.From}
	if err := c.Repo.Import(ctx, c.ws.GitDir(), []string{commit}, known...); err != nil {
		return draft{}, fmt.Errorf("take what the hooks committed: %w", err)
	}
	if err := c.refuseLinksOut(ctx, commit, c.req.Parent, part.From); err != nil {
		return draft{}, err
	}
	tree, err := c.Repo.Tree(ctx, commit)
	if err != nil {
		return draft{}, err
	}
	message, err := c.Repo.Message(ctx, commit)
	return draft{tree: tree, message: message, merge: part.Merge}, err
}

// refuseLinksOut fails if commit has a link that leads out of the tree, and that neither
// Source nor one of others has.
func (c *committing) refuseLinksOut(ctx context.Context, commit string, others ...string) error {
	links, err := c.Repo.NewLinksOut(ctx, c.req.Source, commit, others...)
	if err != nil || len(links) == 0 {
		return err
	}
	return fault.New("a hook made links that lead out of the repository, which are never committed: %s", text.Some(links)).
		Remedy("Have git ignore them, such as in .git/info/exclude, or mend the hook. Then resume the run.")
}

// prePush runs the hook that git would run. It is run here and not by the push,
// since that needs credentials which the project's scripts must not see.
func (c *committing) prePush(ctx context.Context, tip string) (*check.Result, error) {
	hook, err := c.git(ctx, "", "rev-parse", "--path-format=absolute", "--git-path", "hooks/pre-push")
	if info, missing := os.Stat(hook); err != nil || missing != nil || info.Mode()&0o111 == 0 {
		return nil, err
	}
	if _, err := c.git(ctx, "", "update-ref", "--no-deref", "HEAD", tip); err != nil {
		return nil, err
	}
	p := c.req.Push
	// Through sh, which like git can run a script that names no interpreter.
	args := []string{"sh", "-c", `"$0" "$@"`, hook, p.Remote, p.URL}
	res, code, err := c.hooked(ctx, "pre-push", "the pre-push hook", args, git.HookInput(p.Branch, tip, p.Old), git.SkipLFSPush)
	if err != nil || code == 0 {
		return nil, err
	}
	return &res, nil
}

// modified returns Source with a snapshot's changes to the files that it has, or "".
func (c *committing) modified(ctx context.Context, snap workspace.Snapshot) (string, error) {
	var paths []string
	for _, change := range snap.Changes {
		if change.Status == git.Modified {
			paths = append(paths, change.Path)
		}
	}
	commit, err := c.Repo.Restore(ctx, c.req.Source, snap.Commit, paths)
	if err == nil {
		err = c.refuseLinksOut(ctx, commit)
	}
	if err != nil {
		return "", err
	}
	return c.withTreeOf(ctx, commit)
}

// withTreeOf returns a pinned child of Source with the files of commit, or "" if they are its own.
func (c *committing) withTreeOf(ctx context.Context, commit string) (string, error) {
	tree, err := c.Repo.Tree(ctx, commit)
	if err != nil {
		return "", err
	}
	child, err := c.Repo.Extend(ctx, c.req.Source, tree, "What the hooks changed")
	if err != nil || child == c.req.Source {
		return "", err
	}
	return child, c.Repo.Pin(ctx, c.Run, child)
}

package gitea

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/forge/rest"
)

// draftPrefixes are Gitea's defaults. A title that begins with one marks a draft.
var draftPrefixes = []string{"WIP:", "[WIP]"}

// maxClosed bounds the search among closed pull requests: Gitea cannot filter
// them by branch, and a page of them is slow.
const maxClosed = 500

type pull struct {
	Number                   int
	URL                      string `json:"html_url"`
	State, Title, Body       string
	Draft, Merged, Mergeable bool
	MergeBase                string `json:"merge_base"`
	Base, Head               side
}

type side struct {
	Branch string `json:"label"` // "ref" changes when the branch is deleted
	Commit string `json:"sha"`
	RepoID int64  `json:"repo_id"`
	Repo   struct {
		FullName string `json:"full_name"`
	}
}

func (p pull) export() forge.Pull {
	out := forge.Pull{
		Number: p.Number, URL: p.URL, State: forge.Closed, Draft: p.Draft,
		Title: p.Title, Body: p.Body, Base: p.Base.Branch, Head: p.Head.Commit,
	}
	if p.Draft {
		out.Title = bare(p.Title)
	}
	switch {
	case p.Merged:
		out.State = forge.Merged
	case p.State == "open":
		out.State = forge.Open
	}
	return out
}

// bare returns title without draft prefixes.
func bare(title string) string {
	title = strings.TrimSpace(title)
	for _, prefix := range draftPrefixes {
		if len(title) >= len(prefix) && strings.EqualFold(title[:len(prefix)], prefix) {
			return bare(title[len(prefix):])
		}
	}
	return title
}

// titled returns the title by which Gitea knows whether it has a draft.
func titled(title string, draft bool) string {
	if draft {
		return draftPrefixes[0] + " " + bare(title)
	}
	return bare(title)
}

func (c *client) FindPull(ctx context.Context, branch string) (forge.Pull, error) {
	number, err := c.find(ctx, "open", branch, maxPages*perPage)
	if err == nil && number == 0 {
		number, err = c.find(ctx, "closed", branch, maxClosed)
	}
	if err != nil || number == 0 {
		return forge.Pull{}, c.rest.Explain(ctx, "look for the pull request of "+branch, err)
	}
	return c.Pull(ctx, number) // a list's head commit lags behind a push
}

// find returns the number of a branch's newest pull request in a state, or 0. It
// gives up after limit others.
func (c *client) find(ctx context.Context, state, branch string, limit int) (number int, err error) {
	err = pages(ctx, c, c.path("pulls?state=%s", state), func(page []pull) (int, bool) {
		if i := slices.IndexFunc(page, func(p pull) bool { return p.Head.Branch == branch && c.fromHead(p) }); i >= 0 {
			number = page[i].Number
		}
		limit -= len(page)
		return len(page), number == 0 && limit > 0
	})
	return number, err
}

// forked goes by the owner, since one owner cannot have a repository and its fork.
func (c *client) forked() bool { return !strings.EqualFold(c.head.Owner, c.repo.Owner) }

func (c *client) fromHead(p pull) bool {
	if c.forked() {
		return strings.EqualFold(p.Head.Repo.FullName, c.head.Owner+"/"+c.head.Name)
	}
	return p.Head.RepoID == p.Base.RepoID
}

// merge is a pair of commits that Gitea tries to merge.
type merge struct{ base, head string }

// rereads are the pauses before a pull request that is not mergeable is read again.
// Gitea says the same of one whose trial merge is still under way, as after each
// push, so only an answer that lasts is a conflict.
var rereads = []time.Duration{250 * time.Millisecond, 750 * time.Millisecond, time.Second, 2 * time.Second}

func (c *client) Pull(ctx context.Context, number int) (forge.Pull, error) {
	var first merge
	for try := 0; ; try++ {
		var p pull
		if err := c.get(ctx, c.path("pulls/%d", number), &p); err != nil {
			return forge.Pull{}, c.rest.Explain(ctx, fmt.Sprintf("read pull request #%d", number), err)
		}
		out, now := p.export(), merge{p.Base.Commit, p.Head.Commit}
		if try == 0 {
			first = now
		}
		// No draft is mergeable, and a head that has all of its base cannot conflict.
		if p.Mergeable || p.Draft || out.State != forge.Open || p.MergeBase == now.base || now != first {
			return out, nil
		}
		if known := c.conflict.Load(); try == len(rereads) || known != nil && *known == now {
			c.conflict.Store(&now)
			out.Conflicts = true
			return out, nil
		}
		select {
		case <-ctx.Done():
			return forge.Pull{}, ctx.Err()
		case <-time.After(rereads[try]):
		}
	}
}

func (c *client) OpenPull(ctx context.Context, p forge.NewPull) (forge.Pull, error) {
	head := p.Branch
	if c.forked() {
		head = c.head.Owner + ":" + p.Branch
	}
	var opened pull
	open := func() error {
		_, err := c.do(ctx, http.MethodPost, c.path("pulls"),
			map[string]string{"head": head, "base": p.Base, "title": titled(p.Title, p.Draft), "body": p.Body}, &opened)
		return err
	}
	err := open()
	// Gitea learns of a push from a queue, and until then does not find the branch.
	for pause := 100 * time.Millisecond; rest.Is(err, http.StatusNotFound) && pause < 2*time.Second; pause *= 2 {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
		err = open()
	}
	if err == nil && p.Draft && !opened.Draft { // this server has other prefixes
		opened, err = c.edit(ctx, opened.Number, map[string]string{"title": bare(p.Title)})
	}
	if err != nil {
		return forge.Pull{}, c.rest.Explain(ctx, "open a pull request for "+p.Branch, err)
	}
	return opened.export(), nil
}

func (c *client) EditPull(ctx context.Context, p forge.Pull) error {
	var now pull // a person may have ended the draft since p was read
	err := c.get(ctx, c.path("pulls/%d", p.Number), &now)
	if err == nil {
		_, err = c.edit(ctx, p.Number, map[string]string{"title": titled(p.Title, now.Draft), "body": p.Body})
	}
	return c.rest.Explain(ctx, fmt.Sprintf("edit pull request #%d", p.Number), err)
}

func (c *client) MarkReady(ctx context.Context, p forge.Pull) error {
	var now pull // a person may have changed the title since p was read
	err := c.get(ctx, c.path("pulls/%d", p.Number), &now)
	if err == nil && now.Draft {
		now, err = c.edit(ctx, p.Number, map[string]string{"title": bare(now.Title)})
	}
	if err == nil && now.Draft {
		err = rest.Refuse("the title %q still marks it as a draft", now.Title)
	}
	return c.rest.Explain(ctx, fmt.Sprintf("mark pull request #%d ready", p.Number), err)
}

func (c *client) edit(ctx context.Context, number int, fields map[string]string) (edited pull, err error) {
	_, err = c.do(ctx, http.MethodPatch, c.path("pulls/%d", number), fields, &edited)
	return edited, err
}

package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/forge/rest"
)

// GitHub numbers each kind of comment by itself.
const (
	commentID = "comment-%d"
	reviewID  = "review-%d"
	lineID    = "line-%d"
)

func (c *client) Comments(ctx context.Context, pull int) ([]forge.Comment, error) {
	action := fmt.Sprintf("read the comments of pull request #%d", pull)
	comments, err := c.conversation(ctx, pull)
	if err != nil {
		return nil, c.explain(ctx, action, err)
	}
	reviews, err := c.reviews(ctx, pull)
	if err != nil {
		return nil, c.explain(ctx, action, err)
	}
	return forge.InOrder(append(comments, reviews...)), nil
}

// conversation returns the plain comments of an issue or a pull request.
func (c *client) conversation(ctx context.Context, number int) ([]forge.Comment, error) {
	list, err := all(func(page gh.ListOptions) ([]*gh.IssueComment, *gh.Response, error) {
		return c.api.Issues.ListComments(ctx, c.owner, c.name, number, &gh.IssueListCommentsOptions{ListOptions: page})
	})
	var comments []forge.Comment
	for _, m := range list {
		comments = append(comments, forge.Comment{
			ID: fmt.Sprintf(commentID, m.GetID()), Author: m.GetUser().GetLogin(), Body: m.GetBody(),
			URL: m.GetHTMLURL(), At: m.GetCreatedAt().Time,
		})
	}
	return comments, err
}

// reviews returns the texts and line comments of the submitted reviews. The token
// is the user's, so it also sees the review that they are still writing.
func (c *client) reviews(ctx context.Context, pull int) ([]forge.Comment, error) {
	// In this order, the review of every line comment is known.
	lines, err := all(func(page gh.ListOptions) ([]*gh.PullRequestComment, *gh.Response, error) {
		return c.api.PullRequests.ListComments(ctx, c.owner, c.name, pull, &gh.PullRequestListCommentsOptions{ListOptions: page})
	})
	if err != nil {
		return nil, err
	}
	reviews, err := all(func(page gh.ListOptions) ([]*gh.PullRequestReview, *gh.Response, error) {
		return c.api.PullRequests.ListReviews(ctx, c.owner, c.name, pull, &page)
	})
	if err != nil {
		return nil, err
	}

	var comments []forge.Comment
	pending := map[int64]bool{}
	for _, r := range reviews {
		if r.GetState() == "PENDING" {
			pending[r.GetID()] = true
		} else if strings.TrimSpace(r.GetBody()) != "" {
			comments = append(comments, forge.Comment{
				ID: fmt.Sprintf(reviewID, r.GetID()), Author: r.GetUser().GetLogin(), Body: r.GetBody(),
				URL: r.GetHTMLURL(), At: r.GetSubmittedAt().Time,
			})
		}
	}
	for _, m := range lines {
		if pending[m.GetPullRequestReviewID()] {
			continue
		}
		comments = append(comments, forge.Comment{
			ID: fmt.Sprintf(lineID, m.GetID()), Author: m.GetUser().GetLogin(), Body: m.GetBody(),
			URL: m.GetHTMLURL(), At: m.GetCreatedAt().Time,
			// A comment whose line has changed since has only the original one.
			Path: m.GetPath(), Line: cmp.Or(m.GetLine(), m.GetOriginalLine()), Hunk: m.GetDiffHunk(),
			Thread: fmt.Sprintf(lineID, cmp.Or(m.GetInReplyTo(), m.GetID())),
		})
	}
	return comments, nil
}

func (c *client) Reply(ctx context.Context, pull int, to forge.Comment, body string) error {
	action := fmt.Sprintf("reply on pull request #%d", pull)
	comment := gh.IssueCommentRequest{Body: body}
	var first int64
	if _, err := fmt.Sscanf(to.Thread, lineID, &first); err == nil {
		_, err := c.post(ctx, c.path("pulls/%d/comments/%d/replies", pull, first), comment, nil)
		// The thread may be deleted, and takes no reply while the user has a pending review.
		if !is(err, http.StatusNotFound, http.StatusUnprocessableEntity) {
			return c.explain(ctx, action, err)
		}
	}
	_, _, err := c.api.Issues.CreateComment(ctx, c.owner, c.name, pull, comment)
	return c.explain(ctx, action, err)
}

func (c *client) CanWrite(ctx context.Context, login string) (bool, error) {
	if login == "" { // a deleted account
		return false, nil
	}
	level, _, err := c.api.Repositories.GetPermissionLevel(ctx, c.owner, c.name, url.PathEscape(login))
	switch {
	case is(err, http.StatusNotFound): // a bot, or no account
		return false, nil
	case is(err, http.StatusForbidden) && strings.EqualFold(login, c.owner):
		return true, nil
	case is(err, http.StatusForbidden): // GitHub tells only those who can push
		err = rest.Refuse("%v", cause(err))
	}
	// These two stand for maintainers and custom roles too.
	writes := level.GetPermission() == "write" || level.GetPermission() == "admin"
	return writes, c.explain(ctx, "look up the rights of "+login, err)
}

func (c *client) Issue(ctx context.Context, number int) (forge.Issue, error) {
	action := fmt.Sprintf("read issue #%d", number)
	issue, _, err := c.api.Issues.Get(ctx, c.owner, c.name, number)
	if err != nil {
		return forge.Issue{}, c.explain(ctx, action, err)
	}
	comments, err := c.conversation(ctx, number)
	if err != nil {
		return forge.Issue{}, c.explain(ctx, action, err)
	}
	return forge.Issue{
		Number: issue.GetNumber(), URL: issue.GetHTMLURL(), Title: issue.GetTitle(), Body: issue.GetBody(),
		Comments: forge.InOrder(comments),
	}, nil
}
